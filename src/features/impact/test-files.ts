// Tells files that a test runner would run from the fixtures and helpers that lie among them.
import type { ProjectIndex } from '../../snapshot/project-index.js';
import { isCallable, type SymbolFacts } from '../../syntax/facts.js';
import { roleOfPath } from '../../syntax/terms/file-role.js';
import { isTestBlock } from '../../syntax/test-blocks.js';
import { isParsedLanguage } from './parser.js';

const FIXTURE = /(?:^|\/)[._]*(?:[\w-]*fixtures?|test[-_]?data|snapshots?|mocks)_*\//i;
const NAMED_AS_TEST = /[._-](?:test|spec|test-d|e2e|cy)\.\w+$/;
/** Where the runner goes by a file's name, a file of another name is never run. */
const REQUIRED_NAMES: Record<string, RegExp> = { python: /(?:^|\/)(?:test[^/]*|[^/]*_tests?)\.py$/, go: /_test\.go$/ };
const TEST_FUNCTION = /^(?:test|Test|TEST|Example|Fuzz|Benchmark)/;
const TEST_MARK =
  /#\[[\w:]*test\b|@(?:Parameterized)?Test\b|\[(?:Fact|Theory|Test|TestMethod|TestCase)\b|^[ \t]*(?:TEST\w* ?\(|(?:SCENARIO|testCase|testProperty|it|describe)[( ]+["'])/m;

export function isRunnableTest(index: ProjectIndex, path: string): boolean {
  const isCandidate = roleOfPath(path) === 'test' && !FIXTURE.test(path) && isParsedLanguage(index, path);
  const file = isCandidate ? index.file(path) : undefined;
  const facts = file && index.facts(file);
  if (!file || !facts) return false;
  const required = REQUIRED_NAMES[facts.language];
  const hasTestFunction = facts.symbols.some(({ kind, name }) => isCallable(kind) && TEST_FUNCTION.test(name));
  if (required) return required.test(path) && hasTestFunction;
  if (NAMED_AS_TEST.test(path) || facts.symbols.some(isTestBlock)) return true;
  // In JavaScript a function is no test by its name.
  return (hasTestFunction && !/script|tsx/.test(facts.language)) || TEST_MARK.test(index.source(file) ?? '');
}

/** The tests that a source file holds beside its code, as in Rust and Zig. */
export function inlineTests(index: ProjectIndex, path: string): SymbolFacts[] {
  const file = roleOfPath(path) === 'source' ? index.file(path) : undefined;
  return (file && index.facts(file)?.symbols.filter(isTestBlock)) ?? [];
}
