import type { Tool } from '../../registry/define-tool.js';
import { grepSearch } from './grep-search.js';
import { readFile } from './read-file.js';

export const toolApiTools: Tool[] = [grepSearch, readFile];
