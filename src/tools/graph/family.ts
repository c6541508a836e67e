import type { Tool } from '../../registry/define-tool.js';
import { smartCallees } from './smart-callees.js';
import { smartCallers } from './smart-callers.js';
import { smartRelatedFiles } from './smart-related-files.js';

export const graphTools: Tool[] = [smartCallers, smartCallees, smartRelatedFiles];
