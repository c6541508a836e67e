// The keys that one file provides and consumes, and the routes that it declares. Nothing here looks at another file:
// what is defined elsewhere is kept as a reference, which the graph follows when a question needs it.

/** Each is also a kind of edge, from what consumes the key to what provides it. */
export const KEY_KINDS = [
  'http',
  'event',
  'task',
  'inject',
  'hook',
  'action',
  'config',
  'literal',
  'rpc',
  'table',
  'view',
] as const;
export type KeyKind = (typeof KEY_KINDS)[number];
export type Side = 'provides' | 'consumes';

/** A name that may be defined in another file. */
export interface Reference {
  /** With its qualifiers, joined by dots. */
  name: string;
  /** Where its last part is written. A name that a convention implies has no position. */
  line?: number;
  column?: number;
  /** The method that is meant, if the name is that of a class. Of several, apart by `|`, the first that it has. */
  member?: string;
}

/** A string as far as one file can fold it. */
export type Text = string | (string | Reference)[];
/** Stands in a text for a part that only the running program knows. */
export const HOLE = '{}';

export interface KeyFact {
  kind: KeyKind;
  side: Side;
  name: Text;
  /** The key belongs to the symbol around this line. */
  line: number;
  /** What a provider runs, if not that symbol. A consumer with a target needs no provider. */
  target?: Reference;
  /** The definition that the key is named after, which tells it from its namesakes. */
  of?: Reference;
  /** Of a request. */
  method?: string;
  /** Of an event: the last name of its emitter. */
  on?: string;
  /** Of a model's hook: the methods whose calls fire it. */
  firedBy?: string[];
  /** The rule that found it guessed. */
  isGuess?: true;
  /** Only its own file sees it, and if that is a conftest.py, the folder too. */
  isScoped?: true;
}

/** Anything that holds routes: an application, a group, a controller class or a list of patterns. */
export interface RouterFact {
  /** Each gives the routes a path of their own. */
  prefixes?: Text[];
  /** The variable, class or function by which other files know it. */
  symbol?: number;
  /** It is this parameter of `symbol` or `reference`, and not its value or result. */
  parameter?: number;
  /** It is assigned to this field. */
  field?: Reference;
  /** It is defined elsewhere. */
  reference?: Reference;
  /** It is all of another file, whose path ends like this or, after `./` or `../`, starts from this file's folder. */
  module?: string;
  /** A mount names it, so if `reference` leads to no router, those of that definition's file are meant. */
  isMounted?: true;
  /** Of a class: it has their routes, and their prefix unless it has its own. */
  bases?: Reference[];
  /** Of a class: only its subclasses serve its routes. */
  isAbstract?: true;
  /** Its prefix comes before every route of this framework. */
  rootOf?: string;
  /** Each applies from its line on. One with `unless` may turn out to be that router instead. */
  middleware?: { name: string; line: number; unless?: number }[];
}

export interface MountFact {
  parent: number;
  child: number;
  line: number;
  prefix?: Text;
  /** The prefix takes the place of the child's own. */
  replaces?: true;
  middleware?: string[];
}

export interface RouteFact {
  framework: string;
  router: number;
  /** One verb in capitals, or `ANY`. */
  method: string;
  path: Text;
  line: number;
  /** The symbol that stands for the route: its decorated handler, or one of the kind `route`. */
  symbol: number;
  /** Absent where that symbol is the handler. */
  handler?: Reference;
  middleware?: string[];
  /** For the framework's own `place`. */
  note?: string;
}

export interface Routing {
  routers: RouterFact[];
  mounts: MountFact[];
  routes: RouteFact[];
}

export interface FileKeys {
  keys?: KeyFact[];
  routing?: Routing;
  /** Strings that other files may use by name. */
  constants?: [name: string, line: number, value: Text][];
  /** The dotted paths in the table that the file as a whole returns. Where it lies tells whether they are settings. */
  entries?: [name: string, line: number][];
}

// The index finds files by these as it does by the names that they mention. No name starts with `@`.
export const ROUTING_MARK = '@routing';
export const ENTRIES_MARK = '@entries';
export const kindMark = (kind: KeyKind, side: Side): string => `@${side} ${kind}`;
export const keyMark = (kind: KeyKind, side: Side, name: string): string => `@${side} ${kind}:${name}`;
/** The file has keys whose names depend on other files. */
export const computedMark = (kind: KeyKind, side: Side): string => `@computed ${side} ${kind}`;
export const targetMark = (name: string): string => `@target ${name}`;

export const lastName = ({ name }: Reference): string => name.slice(name.lastIndexOf('.') + 1);

/** The words of a URL or pattern, by which a route finds its requests. */
export const segmentsOf = (url: string): string[] =>
  url
    .toLowerCase()
    .split(/[/?#]|\{\}/)
    .filter(Boolean);

export function marksOf({ keys = [], routing, entries }: FileKeys): string[] {
  const marks = new Set(routing ? [ROUTING_MARK] : []);
  if (entries) marks.add(ENTRIES_MARK);
  for (const { kind, side, name, target, firedBy } of keys) {
    marks.add(kindMark(kind, side));
    for (const each of target ? (target.member?.split('|') ?? [lastName(target)]) : []) marks.add(targetMark(each));
    for (const each of firedBy ?? []) marks.add(keyMark(kind, side, each));
    if (typeof name !== 'string') marks.add(computedMark(kind, side));
    else for (const each of kind === 'http' ? segmentsOf(name) : [name]) marks.add(keyMark(kind, side, each));
  }
  return [...marks];
}
