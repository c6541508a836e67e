import type { Tool } from '../../registry/define-tool.js';
import { findUnusedTool } from './find-unused.js';
import { smartCallees } from './smart-callees.js';
import { smartCallers } from './smart-callers.js';
import { smartRelatedFiles } from './smart-related-files.js';

export const graphTools: Tool[] = [smartCallers, smartCallees, smartRelatedFiles];

export const unusedTools: Tool[] = [findUnusedTool];
