import type { Tool } from '../../registry/define-tool.js';
import { smartIndexStatus } from './smart-index-status.js';
import { smartIndex } from './smart-index.js';

export const indexingTools: Tool[] = [smartIndex, smartIndexStatus];
