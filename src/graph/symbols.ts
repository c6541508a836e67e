// Symbols as callers name them: by a line, by a place in the outline, or by the last part of an identifier.
import { remembered } from '../platform/collections.js';
import { qualifiedName, symbolAtLine, type SymbolFacts } from '../syntax/facts.js';
import { findByName, nameParts } from '../syntax/lookup.js';
import { overloadName } from '../syntax/overloads.js';
import { Flag, Kind } from '../syntax/uses/facts.js';
import { joinOutline } from '../syntax/uses/join-outline.js';
import { Tables } from '../syntax/uses/tables.js';
import type { SymbolRef } from './edge.js';
import type { Graph } from './graph.js';
import type { LanguageRules } from './model/rules.js';
import { type Definition, SourceFile } from './model/source-file.js';
import { UNKNOWN } from './model/values.js';

/** For a file that has an outline or text but no call graph, such as a template or a schema. */
const NO_RULES: LanguageRules = {
  languages: [],
  library: {},
  modules: () => ({ resolve: () => UNKNOWN, stemsOf: () => [] }),
};

export class Symbols {
  readonly #outlined = new Map<string, SourceFile>();

  constructor(private readonly graph: Graph) {}

  outline(path: string): readonly SymbolFacts[] {
    const { index } = this.graph.project;
    const indexed = index.file(path);
    return (indexed && index.facts(indexed)?.symbols) ?? [];
  }

  /** The outline's symbol at an index, in a file of any language; the file's top level for -1. */
  at(path: string, index = -1): SymbolRef {
    return this.#fileAt(path).symbol(index);
  }

  /** The innermost symbol around a line, such as a test block; else the file's top level. */
  around(path: string, line: number): SymbolRef {
    return this.at(path, symbolAtLine(this.outline(path), line));
  }

  /** Undefined for a file's top level and for what outlines leave out, such as a local function. */
  factsOf({ path, index }: SymbolRef): SymbolFacts | undefined {
    return index < 0 ? undefined : this.outline(path)[index];
  }

  /** Itself, unless it is anonymous: then it goes by the symbol around it. */
  named(symbol: SymbolRef): SymbolRef {
    const isAnonymous = symbol.index < 0 && symbol.kind !== Kind.File && !/^[^@]/.test(symbol.name);
    return isAnonymous ? this.around(symbol.path, symbol.line) : symbol;
  }

  /** As identifiers hold it, with the parameters that tell overloads apart. Undefined for a file's top level. */
  nameOf(symbol: SymbolRef): string | undefined {
    const { file, index, qualifiedName: unlisted } = this.named(symbol);
    if (!this.outline(file.path)[index]) return unlisted || undefined;
    return (file.rules.overloads ? overloadName : qualifiedName)(this.outline(file.path), index);
  }

  /** What the last part of an identifier names in its file. Unlike a search by name, `run` is not also `Job.run`. */
  identifiedBy(path: string, symbol: string): Definition[] {
    const { graph } = this;
    const file = graph.project.file(path);
    if (!file) return [];
    const symbols = this.outline(path);
    const { best } = findByName(symbols, symbol);
    const listed = best.flatMap((at) => this.definedBy(file.symbol(at)));
    const exact = graph.definitionsIn(file, nameParts(symbol).at(-1)).filter((each) => each.qualifiedName === symbol);
    const isListed = listed.length > 0 && (exact.length === 0 || qualifiedName(symbols, best[0]!) === symbol);
    const found = isListed ? listed : exact.length > 0 ? exact : graph.definitions(symbol, path);
    return [...new Set(found.flatMap((each) => this.#bodiesOf(each)))];
  }

  /** What uses of a symbol resolve to: the body for an overload's signature, and the type for an `impl` block. */
  definedBy(symbol: SymbolRef): Definition[] {
    const { graph } = this;
    if (symbol.kind === Kind.Extension) return [graph.hierarchy.holderOf(symbol) ?? []].flat();
    if (!symbol.name) return symbol.kind === Kind.Function ? [symbol] : [];
    const twins = graph.definitionsIn(symbol.file, symbol.name);
    return twins.includes(symbol) ? [symbol] : twins.filter(({ parent }) => parent === symbol.parent);
  }

  /** Calls lead to a function's body, so a prototype stands for that. */
  #bodiesOf(definition: Definition): Definition[] {
    if (!definition.file.rules.prototypes || !definition.has(Flag.Signature)) return [definition];
    const isBody = (each: Definition): boolean =>
      each.qualifiedName === definition.qualifiedName &&
      !each.has(Flag.Signature) &&
      (each.file === definition.file || !(each.has(Flag.Private) && !each.isMember)) &&
      each.hasParametersOf(definition);
    const bodies = this.graph.definitions(definition.qualifiedName).filter(isBody);
    return bodies.length > 0 ? bodies : [definition];
  }

  #fileAt(path: string): SourceFile {
    return (
      this.graph.project.file(path) ??
      remembered(this.#outlined, path, () => {
        const { uses } = new Tables('');
        joinOutline(uses, this.outline(path));
        return new SourceFile(path, uses, NO_RULES, this.graph.index.file(path));
      })
    );
  }
}
