// What is a test, within a file. `roleOfPath` says which files belong to the tests at all.
import { holdsFixtures, roleOfPath } from '../files/roles.js';
import { type FileFacts, isCallable, type SymbolFacts } from './facts.js';

/** How a language's runners find tests, besides the blocks that its outline calls `test`. */
export interface TestConventions {
  /** Where the runner goes by a file's name, a file of another name is never run. */
  requiredPath?: RegExp;
  /** The names that make a function a test. */
  functionName?: RegExp;
  /** An attribute or a call that makes one. */
  mark?: RegExp;
}

const NAMED_AS_TEST = /[._-](?:test|spec|test-d|e2e|cy)\.\w+$/;
/** For a language that a project adds. */
const USUAL: TestConventions = { functionName: /^test/i };

/** A test, or the module of them that Rust keeps in the file that they test. */
export const isTestBlock = ({ kind, name }: Pick<SymbolFacts, 'kind' | 'name'>): boolean =>
  kind === 'test' || (kind === 'module' && /^tests?$/.test(name));

/** Whether a symbol is a test block or lies in one. `symbols` are its file's. */
export function isInTestBlock(symbol: SymbolFacts, symbols: readonly SymbolFacts[]): boolean {
  return isTestBlock(symbol) || (symbol.parent >= 0 && isInTestBlock(symbols[symbol.parent]!, symbols));
}

/** Whether a line is test code: in a file of the tests, or in a test beside the code, as in Rust and Zig. */
export function isTestCode(path: string, line: number, symbols: readonly SymbolFacts[]): boolean {
  const holdsLine = (symbol: SymbolFacts): boolean => symbol.leadLine <= line && line <= symbol.endLine;
  return roleOfPath(path) === 'test' || symbols.some((symbol) => isTestBlock(symbol) && holdsLine(symbol));
}

/** Tells a parsed file that a test runner would run from the fixtures and helpers that lie among such files. */
export function isRunnableTest(
  path: string,
  { symbols }: FileFacts,
  read: () => string,
  { requiredPath, functionName, mark } = USUAL,
): boolean {
  if (roleOfPath(path) !== 'test' || holdsFixtures(path)) return false;
  const hasTestFunction = symbols.some(({ kind, name }) => isCallable(kind) && functionName?.test(name));
  if (requiredPath) return requiredPath.test(path) && (hasTestFunction || mark?.test(read()) === true);
  return NAMED_AS_TEST.test(path) || hasTestFunction || symbols.some(isTestBlock) || mark?.test(read()) === true;
}
