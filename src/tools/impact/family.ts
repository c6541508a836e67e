import type { Tool } from '../../registry/define-tool.js';
import { impact } from './impact.js';

export const impactTools: Tool[] = [impact];
