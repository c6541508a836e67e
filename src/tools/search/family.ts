import type { Tool } from '../../registry/define-tool.js';
import { smartSearch } from './smart-search.js';

export const searchTools: Tool[] = [smartSearch];
