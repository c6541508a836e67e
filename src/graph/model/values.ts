// What an expression can evaluate to.
import type { Tree } from '../../model/tree.js';
import type { Expr } from '../../syntax/uses/facts.js';
import type { Definition, SourceFile } from './source-file.js';

/** The values of type parameters, with all that has been worked out under them. */
export class Env {
  readonly #memos = new Map<SourceFile, Map<number, Value | number>>();
  readonly lineages = new Map<Definition, Lineage | number>();

  constructor(readonly bindings: ReadonlyMap<Definition, Value> = new Map()) {}

  with(more: ReadonlyMap<Definition, Value>): Env {
    return more.size === 0 ? this : new Env(new Map([...this.bindings, ...more]));
  }

  memoOf(file: SourceFile): Map<number, Value | number> {
    let memo = this.#memos.get(file);
    if (!memo) this.#memos.set(file, (memo = new Map()));
    return memo;
  }

  /** Not during an evaluation. */
  forget(file: SourceFile): void {
    this.#memos.delete(file);
  }
}

/** Declarations that a name has led to: overloads, a class, or a variable that is not read yet. */
export interface Named {
  kind: 'named';
  definitions: Definition[];
  env: Env;
  /** What it is a member of. */
  receiver?: Value;
  typeArguments?: Value[];
  expectedResult?: () => Value;
  /** What it holds, where a mapped type has changed that from what is declared. */
  holds?: Value;
  /** The class of `this`, which may be any subclass. */
  isSelf?: boolean;
  /** For extension functions that are called as members: the receiver, which is their first argument. */
  firstArgument?: Value;
  /** A method that runs when it is only named, as Java's `getName` does for Kotlin's `name`. It `holds` its result. */
  isRun?: boolean;
}

export interface Instance {
  kind: 'instance';
  definition: Definition;
  env: Env;
  /** `self` takes the type of the receiver, `super` skips its own members, and `exact` is of no subclass. */
  role?: 'self' | 'super' | 'exact';
}

/** A file as a module. A Python package may be a folder alone. */
export interface Module {
  kind: 'module';
  path: string;
  file?: SourceFile;
  /** The repository that `path` is in. By default, the home one. */
  tree?: Tree;
}

/** Names that several files add to. `folder` confines those files. */
export interface Namespace {
  kind: 'namespace';
  path: string;
  folder?: string;
  /** The repository that `folder` is in. By default, the home one. */
  tree?: Tree;
}

/** A type whose members are worked out from their names. */
export interface Mapped {
  kind: 'mapped';
  key: Definition;
  /** The type whose members it mirrors, if there is one. */
  source?: Value;
  template: Expr;
  env: Env;
}

export type Value =
  | Mapped
  | { kind: 'literal'; text: string }
  | { kind: 'unknown' | 'nothing' }
  /** From the standard library or a dependency. */
  | { kind: 'external' }
  | Named
  | Instance
  | Module
  | Namespace
  | { kind: 'tuple' | 'union' | 'intersection'; parts: Value[] };

/** A type and its ancestors in the order of member look-up, and those bases that are no declared type. */
export interface Lineage {
  types: Instance[];
  others: Value[];
}

export const UNKNOWN: Value = { kind: 'unknown' };
export const NOTHING: Value = { kind: 'nothing' };
export const EXTERNAL: Value = { kind: 'external' };

const MAX_OPTIONS = 24;

export function isKnown({ kind }: Value): boolean {
  return kind !== 'unknown' && kind !== 'nothing';
}

/** The alternatives of a union, or the value alone. */
export function optionsOf(value: Value): Value[] {
  return value.kind === 'union' ? value.parts : [value];
}

function isSame(a: Value, b: Value): boolean {
  if (a.kind === 'instance' && b.kind === 'instance') return a.definition === b.definition && a.env === b.env;
  return a === b || (a.kind === 'literal' && b.kind === 'literal' && a.text === b.text);
}

export function unionOf(values: Value[]): Value {
  if (values.length === 1) return values[0]!;
  const parts: Value[] = [];
  for (const option of values.flatMap(optionsOf)) {
    if (option.kind !== 'nothing' && parts.length < MAX_OPTIONS && !parts.some((part) => isSame(part, option)))
      parts.push(option);
  }
  if (parts.length > 1) return { kind: 'union', parts };
  return parts[0] ?? NOTHING;
}

export function mapOptions(value: Value, change: (option: Value) => Value): Value {
  return value.kind === 'union' ? unionOf(value.parts.map(change)) : change(value);
}

/** The first result that is known. */
export function firstKnown<Item>(items: Iterable<Item>, attempt: (item: Item) => Value): Value {
  for (const item of items) {
    const value = attempt(item);
    if (isKnown(value)) return value;
  }
  return UNKNOWN;
}

/** Whether something that the project defines is in it, which a library could hand back. */
export function holdsProject(value: Value): boolean {
  if ('parts' in value) return value.parts.some(holdsProject);
  if (value.kind === 'named') return value.definitions.some(({ file }) => !file.isLibrary);
  if (value.kind !== 'instance') return value.kind === 'mapped';
  return !value.definition.file.isLibrary || [...value.env.bindings.values()].some(holdsProject);
}
