/** What the formats that need no grammar share. */
import { shorten, signatureOf } from './describe.js';
import type { SymbolFacts } from './facts.js';

const MAX_NAME = 200;

/** A heading or key on one line. The caller moves `endLine` on. */
export function entryAt(
  kind: 'section' | 'code' | 'links' | 'key',
  name: string,
  line: number,
  text: string,
): SymbolFacts {
  return {
    name: shorten(name, MAX_NAME),
    kind,
    parent: -1,
    leadLine: line,
    startLine: line,
    endLine: line,
    nameLine: line,
    nameColumn: Math.max(0, text.indexOf(name)),
    signature: signatureOf(text),
    exported: false,
  };
}
