import type { Tool } from '../../../registry/define-tool.js';
import { chat } from './chat.js';

export const chatTools: Tool[] = [chat];
