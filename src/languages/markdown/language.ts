import type { ScannedLanguage } from '../../syntax/language.js';
import { scanMarkdown } from './outline.js';

export const markdown: ScannedLanguage = {
  id: 'markdown',
  extensions: ['.md', '.mdx', '.markdown'],
  scan: (text) => scanMarkdown(text),
};
