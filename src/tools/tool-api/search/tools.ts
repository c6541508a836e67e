import type { Tool } from '../../../registry/define-tool.js';
import { grepSearch } from './grep-search.js';

export const searchingTools: Tool[] = [grepSearch];
