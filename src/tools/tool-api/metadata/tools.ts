import type { Tool } from '../../../registry/define-tool.js';

export const metadataTools: Tool[] = [];
