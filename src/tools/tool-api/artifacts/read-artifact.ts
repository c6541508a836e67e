/** An artifact's content: a symbol's or a chunk's source, a file's text, or a folder's entries. */
import { statSync } from 'node:fs';
import type { ToolContext } from '../../../registry/define-tool.js';
import { verdictOn } from '../../../files/secret-holders.js';
import { formatIdentifier } from '../../../files/identifiers.js';
import { listingOf } from '../../../files/listing/listings.js';
import { lineWindow } from '../../../files/numbered-source.js';
import { readLines } from '../../../files/reading/select.js';
import { textOfLocated } from '../../read-located.js';
import { unfold } from '../../structure/unfold.js';
import { type Artifact, type Unresolved, unresolvedSymbol } from './open-artifact.js';
import { MAX_LINE_CHARS, MAX_LINES } from './read-file.js';

export interface Range {
  startLine: number;
  endLine: number;
}

export interface Content {
  /** As tools spell it. */
  identifier: string;
  kind: string;
  /** Where it lies; one for each overload or `impl` block. A folder has none. */
  ranges: Range[];
  /** The lines of all ranges in turn, as far as they were read. */
  lines: string[];
  byteSize: number;
}

export async function readArtifact(
  { location, symbol }: Artifact,
  context: ToolContext,
): Promise<Content | Unresolved> {
  const { root, relativePath: path } = location;
  const identifier = formatIdentifier(root, path);
  if (location.isFolder) {
    if (symbol)
      return { reason: `${path || root.name} is a folder, and only a file has symbols.`, suggestions: [identifier] };
    const entries = (await listingOf(location, context)).children(path);
    const lines = entries.map(({ name, type }) => (type === 'folder' ? `${name}/` : name));
    return { identifier, kind: 'folder', ranges: [], lines, byteSize: Buffer.byteLength(lines.join('\n')) };
  }
  if (!symbol) {
    const room = { maxChars: context.maxChars, width: MAX_LINE_CHARS };
    const { lines, totalLines } = await readLines(textOfLocated(location, context), { start: 1, end: MAX_LINES }, room);
    const ranges = [{ startLine: 1, endLine: totalLines }];
    return {
      identifier,
      kind: 'file',
      ranges,
      lines: lines.map(({ text }) => text),
      byteSize: (await verdictOn(location, context.signal)).maskedSize ?? statSync(location.absolutePath).size,
    };
  }
  const { symbols, miss, problem } = await unfold(location, { name: symbol, withImpls: true }, context);
  if (miss) return unresolvedSymbol(miss, problem, location, context);
  const inOrder = symbols.toSorted((a, b) => a.startLine - b.startLine);
  const source = inOrder.map((each) => each.source).join('\n');
  const { name, kind } = symbols[0]!;
  return {
    identifier: formatIdentifier(root, path, symbol.startsWith(`${name}(`) ? symbol : name),
    kind,
    ranges: inOrder.map(({ startLine, endLine }) => ({ startLine, endLine })),
    lines: source.split('\n').map((line) => lineWindow(line, { width: MAX_LINE_CHARS, path })),
    byteSize: Buffer.byteLength(source),
  };
}
