import type { Tool } from '../../registry/define-tool.js';
import { localFindFiles } from './local-find-files.js';
import { localGetFileContent } from './local-get-file-content.js';
import { localSearchCode } from './local-search-code.js';
import { localViewStructure } from './local-view-structure.js';

export const localTools: Tool[] = [localSearchCode, localGetFileContent, localFindFiles, localViewStructure];
