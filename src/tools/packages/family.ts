import type { Tool } from '../../registry/define-tool.js';
import { packageSearch } from './package-search.js';

export const packageTools: Tool[] = [packageSearch];
