import type { Tool } from '../../registry/define-tool.js';
import { explore } from './explore.js';

export const exploreTools: Tool[] = [explore];
