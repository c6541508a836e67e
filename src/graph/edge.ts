// The one model of what joins two places in the code. `Graph.edgesOf` reads edges, and `walk` follows them.
import type { Pace } from '../platform/pace.js';
import { KEY_KINDS, type KeyKind } from '../syntax/keys/facts.js';
import type { Definition, Site, Spot } from './model/source-file.js';

/**
 * A symbol, or a file's top level, in a file of any language. There is one object for each, so identity compares
 * them. `index` is its place in the outline of its `file`. `Graph.symbols` finds and names them.
 */
export type SymbolRef = Definition;

export { KEY_KINDS, type KeyKind };

export type EdgeKind =
  | 'call'
  /** A use that is no call and no import: a read, a write, a type. */
  | 'reference'
  /** From a file's top level to another's, or to the symbol that it names. */
  | 'import'
  /** From a type to each that it extends or implements, at any distance. */
  | 'extends'
  /** From a member to each that it overrides or implements, at any distance. */
  | 'overrides'
  /** From a type to its member. */
  | 'holds'
  | KeyKind;

/** The kinds along which running code passes control. */
export const FLOW_KINDS: readonly EdgeKind[] = [
  'call',
  'http',
  'event',
  'task',
  'hook',
  'action',
  'literal',
  'rpc',
  'view',
];

/** An `unlikely` edge is one of so many alike that replies count it and do not list it. */
export type Certainty = 'certain' | 'possible' | 'unlikely';

export type Doubt =
  | 'dispatch'
  | 'unknown receiver'
  | 'unresolved import'
  | 'passed as a value'
  | 'ambiguous'
  /** Both ends spell one literal, and no framework says that it joins them. */
  | 'same literal'
  /** The URL fits the route only in part, or fits others too. */
  | 'similar URL';

export type { Spot };

export interface Edge {
  kind: EdgeKind;
  from: SymbolRef;
  to: SymbolRef;
  /** Where it is written, which is in `from`. For a call or a reference it is a `Site`. */
  site: Spot;
  certainty: Certainty;
  /** Set unless it is certain. */
  why?: Doubt;
  /** The member that a dispatched call names. */
  via?: SymbolRef;
  /** What a certain call runs: of a class, only its constructor; of a field, also the functions put in it. */
  runs?: SymbolRef[];
  /** The name of the key that makes it, such as `POST /notes/{}`. */
  key?: string;
}

export function edgeAt(kind: EdgeKind, site: Site, to: SymbolRef, why?: Doubt): Edge {
  return { kind, from: site.owner, to, site, certainty: why ? 'possible' : 'certain', why };
}

/** Whether a full list has it. A call through a base does run this member at times, however many others share it. */
export const isListed = ({ certainty, via }: Edge): boolean => certainty !== 'unlikely' || via !== undefined;

/** `event notes.create`, or nothing for an edge that no key makes. */
export const keyLabel = ({ kind, key }: { kind?: EdgeKind; key?: string }): string => (key ? `${kind} ${key}` : '');

/** `in` finds the edges that end at a symbol, and `out` those that start in it. */
export type Direction = 'in' | 'out';

export const otherEnd = (edge: Edge, direction: Direction): SymbolRef => (direction === 'in' ? edge.from : edge.to);

/** A source of edges. `Graph` lists them. */
export interface EdgeReader {
  kinds: readonly EdgeKind[];
  /** It may give more kinds than are `wanted`. Long work stands aside with `if (pace.isDue) await pace.rest()`. */
  read(symbol: SymbolRef, direction: Direction, wanted: readonly EdgeKind[], pace: Pace): Promise<Edge[]> | Edge[];
}
