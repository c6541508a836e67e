import type { Tool } from '../../registry/define-tool.js';
import { smartOutline } from './smart-outline.js';
import { smartUnfold } from './smart-unfold.js';

export const structureTools: Tool[] = [smartOutline, smartUnfold];
