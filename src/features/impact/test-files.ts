import type { Snapshot } from '../../model/snapshot.js';
import type { SymbolFacts } from '../../syntax/facts.js';
import { roleOfPath } from '../../files/roles.js';
import { languageWithId } from '../../languages/all.js';
import { isRunnableTest, isTestBlock } from '../../syntax/tests.js';
import { isParsedLanguage } from '../versions/parser.js';

export function holdsRunnableTests(index: Snapshot, path: string): boolean {
  const file = index.file(path);
  const facts =
    file && roleOfPath(file.path) === 'test' && isParsedLanguage(index, path) ? index.facts(file) : undefined;
  return (
    facts !== undefined &&
    isRunnableTest(file!.path, facts, () => index.text(file!) ?? '', languageWithId(facts.language)?.tests)
  );
}

/** The tests that a source file holds beside its code, as in Rust and Zig. */
export function inlineTests(index: Snapshot, path: string): SymbolFacts[] {
  const file = index.file(path);
  return (file && roleOfPath(file.path) === 'source' && index.facts(file)?.symbols.filter(isTestBlock)) || [];
}
