import type { Tool } from '../../registry/define-tool.js';

export const graphTools: Tool[] = [];
