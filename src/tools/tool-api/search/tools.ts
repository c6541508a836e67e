import type { Tool } from '../../../registry/define-tool.js';
import { getDataSources } from './get-data-sources.js';
import { grepSearch } from './grep-search.js';
import { semanticSearch } from './semantic-search.js';

export const searchingTools: Tool[] = [getDataSources, semanticSearch, grepSearch];
