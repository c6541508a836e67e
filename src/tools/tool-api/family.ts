import type { Tool } from '../../registry/define-tool.js';
import { artifactTools } from './artifacts/tools.js';
import { chatTools } from './chat/tools.js';
import { metadataTools } from './metadata/tools.js';
import { searchingTools } from './search/tools.js';

export const toolApiTools: Tool[] = [...searchingTools, ...artifactTools, ...metadataTools, ...chatTools];
