import type { Tool } from '../../registry/define-tool.js';
import { findPatternTool } from './find-pattern.js';

export const patternTools: Tool[] = [findPatternTool];
