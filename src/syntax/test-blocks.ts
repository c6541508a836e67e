import type { SymbolFacts } from './facts.js';

/** A test, or the module of them that Rust keeps in the file that they test. */
export const isTestBlock = ({ kind, name }: SymbolFacts): boolean =>
  kind === 'test' || (kind === 'module' && /^tests?$/.test(name));
