import type { SymbolRef } from '../edge.js';

export interface Route {
  /** One verb in capitals, or `ANY`. */
  method: string;
  /** As its framework spells it, with every prefix that could be followed. `${name}` is a part that could not. */
  pattern: string;
  /** Where it is declared. */
  path: string;
  line: number;
  /** Outermost first. */
  middleware: string[];
  framework: string;
  /** Whether a test declares it. */
  isTest: boolean;
  /** The symbol that stands for it: one of the kind `route`, or a decorated handler. */
  symbol(): SymbolRef;
  /** What it runs, which is `symbol` for a handler that is written in place or cannot be found. */
  handler(): SymbolRef;
  /** What a search for the routes of a handler goes by. Absent where `symbol` is the handler. */
  handlerName?: string;
}

export const routeName = ({ method, pattern }: Pick<Route, 'method' | 'pattern'>): string => `${method} ${pattern}`;
