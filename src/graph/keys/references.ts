// Follows the references that key facts hold to what other files define.
import { remembered } from '../../platform/collections.js';
import { qualifiedName } from '../../syntax/facts.js';
import { type FileKeys, HOLE, lastName, type Reference, type Text } from '../../syntax/keys/facts.js';
import { findByName } from '../../syntax/lookup.js';
import { Kind } from '../../syntax/uses/facts.js';
import type { SymbolRef } from '../edge.js';
import type { Graph } from '../graph.js';
import { distinct } from '../resolve/choose.js';

const MAX_FOLD_DEPTH = 6;
const MAX_NAMESAKES = 50;

/** How many folders two paths share. */
export function nearness(a: string, b: string): number {
  const [own, others] = [a.split('/').slice(0, -1), b.split('/').slice(0, -1)];
  const differs = own.findIndex((folder, at) => folder !== others[at]);
  return differs < 0 ? own.length : differs;
}

/** The items with the highest score. */
export function best<Item>(items: Item[], score: (item: Item) => number): Item[] {
  const scores = items.map(score);
  const top = scores.reduce((a, b) => Math.max(a, b), -Infinity);
  return items.filter((_, at) => scores[at] === top);
}

export class References {
  readonly #keys = new Map<string, FileKeys>();
  readonly #definitions = new Map<Reference, Map<string, SymbolRef | undefined>>();

  constructor(private readonly graph: Graph) {}

  keysIn(path: string): FileKeys {
    return remembered(this.#keys, path, () => {
      const file = this.graph.index.file(path);
      return (file && this.graph.index.facts(file)?.keys) ?? {};
    });
  }

  /** The files that have one of the marks of `syntax/keys/facts.ts`. */
  pathsWith(mark: string): string[] {
    return this.graph.project.indexedMentioning(mark).map((file) => this.graph.index.addressOf(file));
  }

  /** What the name means, without its `member`. */
  definition(path: string, reference: Reference): SymbolRef | undefined {
    // Files with the same content share their facts.
    const byPath = remembered(this.#definitions, reference, () => new Map<string, SymbolRef | undefined>());
    return remembered(byPath, path, () => {
      const { line, column = 0 } = reference;
      if (line === undefined) return this.#named(path, reference);
      const [found] = this.graph.definitionsAt(path, line, column);
      const site = found ? undefined : this.graph.sitesAt(path, line, column)[0];
      const isType = /^[A-Z]/.test(lastName(reference));
      return found ?? (!site && isType ? this.#named(path, reference) : undefined);
    });
  }

  /** What runs: the definition's `member` if it has that, else the definition. */
  target(path: string, reference: Reference): SymbolRef | undefined {
    const definition = this.definition(path, reference);
    return (definition && this.member(definition, reference.member)) ?? definition;
  }

  /** A type's own or inherited member. Of several names, apart by `|`, the first that it has. */
  member(type: SymbolRef, names: string | undefined): SymbolRef | undefined {
    for (const name of names?.split('|') ?? []) {
      const value = type.kind === Kind.Type ? this.graph.evaluator.ownMember(type, name) : undefined;
      const declared = value?.kind === 'named' ? distinct(value.definitions) : type.children(name);
      const found = declared.find(({ file }) => !file.isLibrary);
      if (found) return found;
    }
    return undefined;
  }

  /** `unknown` spells a part that no constant explains. */
  fold(path: string, text: Text, unknown: (reference: Reference) => string = () => HOLE, depth = 0): string {
    if (typeof text === 'string') return text;
    const folded = text.map((part) => {
      if (typeof part === 'string') return part;
      const constant = depth < MAX_FOLD_DEPTH ? this.#constant(path, part) : undefined;
      return constant ? this.fold(constant.path, constant.text, unknown, depth + 1) : unknown(part);
    });
    return folded.join('');
  }

  /** The string that a constant or field is set to. */
  valueOf({ path, line, name }: SymbolRef): { path: string; text: Text } | undefined {
    const text = this.keysIn(path).constants?.find(
      (each) => each[1] === line && `.${each[0]}`.endsWith(`.${name}`),
    )?.[2];
    return text === undefined ? undefined : { path, text };
  }

  #constant(path: string, reference: Reference): { path: string; text: Text } | undefined {
    const definition = this.definition(path, reference);
    if (definition) return this.valueOf(definition);
    // The resolver does not see into every table, such as a frozen object.
    const [holder = '', ...members] = reference.name.split('.');
    const files = members.length > 0 ? this.graph.index.filesDefining(holder).slice(0, MAX_NAMESAKES) : [];
    const found = files.flatMap((file) => {
      const address = this.graph.index.addressOf(file);
      const constants = this.keysIn(address).constants?.filter(([name]) => name === reference.name) ?? [];
      return constants.map(([, , text]) => ({ path: address, text }));
    });
    return found.length === 1 ? found[0] : undefined;
  }

  /** By name alone, in the same repository and language: the least nested, and then the nearest. */
  #named(path: string, reference: Reference): SymbolRef | undefined {
    const { index, symbols } = this.graph;
    const from = index.file(path);
    const isAlike = (other: string): boolean => other.endsWith(path.slice(path.lastIndexOf('.')));
    const files = [...new Set([reference.name, lastName(reference)].flatMap((name) => index.filesDefining(name)))];
    const found = files
      .filter((file) => file.source === from?.source && isAlike(file.path))
      .slice(0, MAX_NAMESAKES)
      .flatMap((file) => {
        const address = index.addressOf(file);
        const outline = symbols.outline(address);
        const depthOf = (at: number): number => qualifiedName(outline, at).split(/\.|::/).length;
        return findByName(outline, reference.name).best.map((at) => ({ address, at, depth: depthOf(at) }));
      });
    const [only, another] = best(
      best(found, ({ depth }) => -depth),
      ({ address }) => nearness(path, address),
    );
    return only && (!another || another.address === only.address) ? symbols.at(only.address, only.at) : undefined;
  }
}
