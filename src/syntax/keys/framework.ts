// What a framework's table declares.
import type { SyntaxNode } from '../syntax-node.js';
import type { Declaration } from './declarations.js';
import type { Form } from './form.js';
import type { KeyReader } from './reader.js';

/** Returns the router that the call gives, or true, to keep other frameworks' rules from the call. */
export type CallRule = (call: Form, file: KeyReader) => unknown;
export type DecoratorRule = (decorator: Form, declaration: Declaration, file: KeyReader) => unknown;
export type FormRule = (form: Form, file: KeyReader) => unknown;

/** A route whose prefixes have been followed, as `Framework.place` takes and gives it. */
export interface PlacedRoute {
  method: string;
  /** Outermost first; the last is the route's own. */
  parts: string[];
  /** The file that declares it. */
  path: string;
  /** The class that serves it, and the symbol that stands for it. */
  className?: string;
  name: string;
  note?: string;
  /** The method of the handler's class that runs. */
  member?: string;
}

/** A handler that is a class, with all that it inherits. */
export interface HandlerClass {
  /** The names of its ancestors, those from libraries included. */
  bases: string[];
  members: string[];
  /** The string, or the strings, that a member is set to. */
  words(name: string): string[] | undefined;
  /** The routes that its methods declare, each with the method as `member`. */
  routes: PlacedRoute[];
}

export interface Surroundings {
  handlerClass(): HandlerClass | undefined;
}

export interface FileRoute {
  method: string;
  path: string;
  /** The exported name that handles it; by default the file's own export. */
  handler?: string;
}

/** The keys of each table are names, apart by spaces. */
export interface Framework {
  id: string;
  languages: readonly string[];
  /** The table is only for files that import a module like this. */
  imports?: RegExp;
  /** By the last name of the callee. */
  calls?: Record<string, CallRule>;
  decorators?: Record<string, DecoratorRule>;
  /** For `name.member` and `name[key]`, by that name. */
  reads?: Record<string, FormRule>;
  /** By the name that is assigned to. The rule gets that name's form. */
  assignments?: Record<string, (target: Form, value: Form, file: KeyReader) => unknown>;
  /** For each symbol. */
  declaration?(declaration: Declaration, file: KeyReader): unknown;
  /** For each short string that no rule has taken and that is written `like` this, with its quotes. */
  text?: { like: RegExp; rule: FormRule };
  /** For each string that could hold a query. It gets the node, as `otherCall` does. */
  longText?(text: SyntaxNode, file: KeyReader): unknown;
  /** For each `case`, and each comparison with a string or a list. */
  match?: FormRule;
  /** For each `Type.Member` that is passed or listed. */
  constant?: FormRule;
  /** For each map with such a key. */
  entries?: Record<string, FormRule>;
  /** For each call that no rule has taken. It gets the node, since making a form for every call costs too much. */
  otherCall?(call: SyntaxNode, name: string, file: KeyReader): unknown;
  /** A parameter of one of these types is a router. */
  routerTypes?: string;
  /** What only the file's path or other files can tell about a route. */
  place?(route: PlacedRoute, around: Surroundings): PlacedRoute[];
  /** The routes that a file makes by lying where it does. Its path is from the folder that has the framework's `config`
   * file, or a package.json that depends on it.
   */
  files?: { config: RegExp; dependency: string; routesAt(path: string, exported: () => string[]): FileRoute[] };
}
