import type { Root } from './location.js';

export interface Identifier {
  source: string;
  /** From the source's top, which is itself `.`. */
  path: string;
  /** A qualified name, perhaps with a parameter list; or the number of a chunk. */
  symbol?: string;
}

/** Colons that would read as a separator, and text that would read as their escape. */
const NEEDS_ESCAPE = /(?<=^|:):|:(?=:|$)|%(?=3A|25)/g;

/** `source::path`, or `source::path::Class.method`. */
export function formatIdentifier(root: Pick<Root, 'name'>, path: string, symbol?: string): string {
  const file = `${root.name}::${path.replace(NEEDS_ESCAPE, encodeURIComponent) || '.'}`;
  return symbol === undefined ? file : `${file}::${symbol}`;
}

/** The parts of text that is meant as an identifier, as it is where a path is asked for. */
export function splitIdentifier(text: string): Identifier | undefined {
  const [source, path, ...symbol] = text.split('::');
  if (!source || !path) return undefined;
  return { source, path: path.replace(/%3A|%25/g, decodeURIComponent), symbol: symbol.join('::') || undefined };
}

/** Undefined for other text with `::` in it, such as `std::vector::push_back`, whose middle looks like no file. */
export function parseIdentifier(text: string): Identifier | undefined {
  const identifier = splitIdentifier(text);
  return identifier && /[./]/.test(identifier.path) ? identifier : undefined;
}
