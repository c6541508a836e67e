import type { Tool } from '../../../registry/define-tool.js';
import { readFile } from './read-file.js';

export const artifactTools: Tool[] = [readFile];
