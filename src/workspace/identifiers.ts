import type { Root } from './location.js';

export interface Identifier {
  source: string;
  path: string;
  symbol?: string;
}

/** `source::path`, or `source::path::Class.method`. */
export function formatIdentifier(root: Root, path: string, symbol?: string): string {
  return symbol === undefined ? `${root.name}::${path}` : `${root.name}::${path}::${symbol}`;
}

/** Undefined for other text with `::` in it, such as `std::vector::push_back`, whose middle is no file. */
export function parseIdentifier(text: string): Identifier | undefined {
  const [source, path, ...symbol] = text.split('::');
  if (!source || !path || !/[./]/.test(path)) return undefined;
  return { source, path, symbol: symbol.join('::') || undefined };
}
