import type { SyntaxNode } from '../syntax-node.js';
import type { FileUses } from './facts.js';
import { usesLanguages } from '../../languages/all-uses.js';
import { Walker } from './walker.js';

/** The imports, declarations and name uses of a parsed file; undefined for a language with no rules. */
export function extractUses(root: SyntaxNode, languageId: string): FileUses | undefined {
  const language = usesLanguages[languageId];
  return language && new Walker(languageId, language).walk(root);
}
