import type { Tool } from '../../registry/define-tool.js';

export const indexingTools: Tool[] = [];
