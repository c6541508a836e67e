import type { Tool } from '../../registry/define-tool.js';
import { history } from './history.js';

export const historyTools: Tool[] = [history];
