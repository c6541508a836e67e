/** The questions that a language server answers, and that the call graph answers in its place. */
import type { Range } from 'vscode-languageserver-protocol';

export type { Range };

/** A name in a file. Lines and characters count from 0, characters in UTF-16 units. */
export interface Place {
  /** Absolute. */
  path: string;
  range: Range;
}

/** The name that a question is about. */
export interface Target extends Place {
  name: string;
}

export interface Finding extends Place {
  isDefinition?: boolean;
  /** Why it is only possible, when it could not be resolved. */
  guess?: string;
}

export type Direction = 'incoming' | 'outgoing';

export type CallableKind =
  | 'function'
  | 'method'
  | 'class'
  | 'interface'
  | 'type'
  | 'variable'
  | 'constant'
  | 'property'
  | 'enum'
  | 'module'
  | 'namespace'
  | 'unknown';

export interface Callable extends Place {
  name: string;
  kind: CallableKind;
  /** The whole definition. */
  extent: Range;
  calls(direction: Direction): Promise<Call[]>;
}

export interface Call {
  /** The caller of an incoming call, the callee of an outgoing one. */
  other: Callable;
  /** In the caller's file. */
  sites: Range[];
  guess?: string;
  /** The event, route or other key that makes it, where it is no plain call. */
  key?: string;
}

export interface Description {
  /** The type and documentation, as Markdown; empty if nothing is known. */
  text: string;
  definitions: Place[];
}

export interface Navigator {
  /** As a reply names it. */
  readonly engine: string;
  /** What limits the answers given so far. */
  readonly caveats: Iterable<string>;
  definitions(target: Target): Promise<Finding[]>;
  /** With the definition among them. */
  references(target: Target): Promise<Finding[]>;
  implementations(target: Target): Promise<Finding[]>;
  describe(target: Target): Promise<Description>;
  callable(target: Target): Promise<Callable | undefined>;
}

export function keyOf({ path, range: { start } }: Place): string {
  return `${start.line}:${start.character}:${path}`;
}

export function comparePlaces(a: Place, b: Place): number {
  if (a.path !== b.path) return a.path < b.path ? -1 : 1;
  return a.range.start.line - b.range.start.line || a.range.start.character - b.range.start.character;
}

/** In order of file and position, keeping the first of each. */
export function distinct<T extends Place>(places: T[]): T[] {
  return places
    .toSorted(comparePlaces)
    .filter((place, at, all) => at === 0 || comparePlaces(place, all[at - 1]!) !== 0);
}

export function rangeAt(line: number, character: number, length: number): Range {
  return { start: { line, character }, end: { line, character: character + length } };
}
