import type { Tool } from '../../registry/define-tool.js';
import { localGetFileContent } from './local-get-file-content.js';
import { localSearchCode } from './local-search-code.js';

export const localTools: Tool[] = [localSearchCode, localGetFileContent];
