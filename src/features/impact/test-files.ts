import type { Snapshot } from '../../model/snapshot.js';
import type { SymbolFacts } from '../../syntax/facts.js';
import { roleOfPath } from '../../files/roles.js';
import { languageWithId } from '../../languages/all.js';
import { isRunnableTest, isTestBlock } from '../../syntax/tests.js';
import { isParsedLanguage } from './parser.js';

export function holdsRunnableTests(index: Snapshot, path: string): boolean {
  const file = roleOfPath(path) === 'test' && isParsedLanguage(index, path) ? index.file(path) : undefined;
  const facts = file && index.facts(file);
  return (
    facts !== undefined &&
    isRunnableTest(path, facts, () => index.text(file!) ?? '', languageWithId(facts.language)?.tests)
  );
}

/** The tests that a source file holds beside its code, as in Rust and Zig. */
export function inlineTests(index: Snapshot, path: string): SymbolFacts[] {
  const file = roleOfPath(path) === 'source' ? index.file(path) : undefined;
  return (file && index.facts(file)?.symbols.filter(isTestBlock)) ?? [];
}
