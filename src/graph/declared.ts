// What the graph names in one file, found without an index.
import type { SymbolKind } from '../syntax/facts.js';
import { type FileUses, Kind } from '../syntax/uses/facts.js';
import type { LanguageRules } from './model/rules.js';
import { type Definition, SourceFile } from './model/source-file.js';

export const DEFINING_KINDS = [Kind.Function, Kind.Type, Kind.Value, Kind.TypeAlias];

function kindOf({ kind, isMember }: Definition): SymbolKind {
  if (kind === Kind.Function) return isMember ? 'method' : 'function';
  if (kind === Kind.Value) return isMember ? 'property' : 'variable';
  return 'type';
}

/** The declarations of exactly this qualified name. */
export function declaredAs(
  name: string,
  path: string,
  uses: FileUses | undefined,
  allRules: LanguageRules[],
): { kind: SymbolKind; startLine: number; endLine: number }[] {
  const rules = uses && allRules.find(({ languages }) => languages.includes(uses.language));
  if (!rules) return [];
  return new SourceFile(path, uses, rules)
    .definitions()
    .filter((each) => DEFINING_KINDS.includes(each.kind) && /^[^@]/.test(each.name) && each.qualifiedName === name)
    .map((each) => ({ kind: kindOf(each), startLine: each.line, endLine: Math.max(each.line, each.endLine) }));
}
