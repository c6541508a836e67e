/** A file's outline as data: its symbols nested, and what is missing from them. */
import type { ParsedFile } from '../../store/workers/tasks.js';
import type { SymbolFacts } from '../../syntax/facts.js';

export interface OutlineSymbol extends Pick<
  SymbolFacts,
  'name' | 'kind' | 'startLine' | 'endLine' | 'signature' | 'doc' | 'exported' | 'form' | 'owner'
> {
  children: OutlineSymbol[];
}

export interface FileOutline {
  path: string;
  language: string;
  lineCount?: number;
  /** Why the file has no outline, or why symbols may be missing from it. */
  problem?: string;
  imports?: string[];
  symbols: OutlineSymbol[];
}

/** In words that tell "not read" from "read in part". */
export function describeProblem({ facts, problem }: ParsedFile): string | undefined {
  const gap = facts?.gap ?? (problem && { kind: facts ? problem.kind : 'skipped', reason: problem.reason });
  if (!gap) return undefined;
  const line = facts?.gap?.line;
  return `${gap.kind === 'skipped' ? 'skipped' : 'partly parsed'}: ${gap.reason}${line ? ` at line ${line}` : ''}`;
}

/** The symbols from `from` up to `to`, nested. One whose parent is not among them stands at the top. */
export function nest(symbols: readonly SymbolFacts[], from = 0, to = symbols.length): OutlineSymbol[] {
  const top: OutlineSymbol[] = [];
  const nested: OutlineSymbol[] = [];
  for (const { name, kind, startLine, endLine, signature, doc, exported, form, owner, parent } of symbols.slice(
    from,
    to,
  )) {
    const symbol = { name, kind, startLine, endLine, signature, doc, exported, form, owner, children: [] };
    (nested[parent - from]?.children ?? top).push(symbol);
    nested.push(symbol);
  }
  return top;
}

export function outlineOf(path: string, parsed: ParsedFile, language: string | undefined): FileOutline {
  const { facts } = parsed;
  return {
    path,
    language: facts?.language ?? language ?? 'text',
    lineCount: facts?.lineCount,
    problem: describeProblem(parsed),
    symbols: nest(facts?.symbols ?? []),
  };
}

/** Without members. A namespace gives way to what it holds. */
export function topLevel(symbols: OutlineSymbol[]): OutlineSymbol[] {
  return symbols.flatMap((symbol) =>
    symbol.kind === 'namespace' ? topLevel(symbol.children) : { ...symbol, children: [] },
  );
}
