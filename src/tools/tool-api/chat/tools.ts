import type { Tool } from '../../../registry/define-tool.js';

export const chatTools: Tool[] = [];
