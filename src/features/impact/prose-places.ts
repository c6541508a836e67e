// Whether a place in a file of code is in a comment, in a string, or neither.
import type { Snapshot } from '../../model/snapshot.js';
import type { FileRef } from '../../model/tree.js';
import { isCallable } from '../../syntax/facts.js';
import type { Lines } from '../../syntax/lines.js';
import { commentLines } from '../../syntax/terms/comment-lines.js';
import { countWhile } from '../../platform/collections.js';
import type { CallContext } from '../../platform/call-context.js';
import { proseOf } from '../versions/parser.js';
import type { Prose } from '../versions/prose.js';

const MAX_PARSED_CHARS = 1_500_000;
/** The start of a line that has opened its first string, and no comment or placeholder. */
const OPEN_STRING = /^[^"'`/#]*(?:"[^"\\{$]*|[([,=] *'[^'\\{$]*)$/;

/** A line with no sign that opens or closes a string, a comment or markup in any language. */
const PLAIN_LINE = /^(?!.*(?:--|\[\[|\]\]))[\w\s(),.=[\]*:;!&|+-]{0,300}(?:\{\s*)?$/;

export type Surrounding = Prose['kind'] | 'code' | 'unread';

export interface Place {
  offset: number;
  line: number;
}

interface Source {
  file: FileRef;
  text: string;
  lines: Lines;
  /** Whether the index has a use or a declaration on a line. */
  hasCode(line: number): boolean;
}

/** It parses only so much for one call. */
export class Surroundings {
  #room = MAX_PARSED_CHARS;

  constructor(
    private readonly index: Snapshot,
    private readonly context: CallContext,
  ) {}

  /** One for each place. They are in source order. */
  async of(source: Source, places: Place[]): Promise<Surrounding[]> {
    const { text, lines, hasCode } = source;
    const isComment = commentLines(text, lines);
    // What is plain to see mostly spares a parse, and the start of a thread for it.
    const plain = places.map(({ offset, line }) => {
      const before = text.slice(lines.startOf(line), offset);
      if (isComment[line - 1] && !before.includes('*/')) return 'comment';
      if (OPEN_STRING.test(before)) return 'string';
      const isPlain =
        !before.endsWith(':') && PLAIN_LINE.test(text.slice(lines.startOf(line), lines.startOf(line + 1)));
      return isPlain && hasCode(line) && 'code';
    });
    const rest = places.filter((_, at) => !plain[at]);
    const parsed = rest.length > 0 ? await this.#parsed(source, rest) : [];
    return plain.map((kind) => kind || (parsed.shift() ?? 'unread'));
  }

  async #parsed(source: Source, places: Place[]): Promise<Surrounding[]> {
    const { text, offsets } = this.#withoutOtherFunctions(source, places);
    const prose = (this.#room -= text.length) > 0 && (await proseOf(this.index, source.file.path, text, this.context));
    if (!prose) return [];
    return offsets.map((offset) => {
      const around = prose[countWhile(prose.length, (at) => prose[at]!.end <= offset)];
      return around && around.start <= offset ? around.kind : 'code';
    });
  }

  /** The text less the functions that hold none of the places, and the places' offsets in that. */
  #withoutOtherFunctions({ file, text, lines }: Source, places: Place[]): { text: string; offsets: number[] } {
    const offsets: number[] = [];
    let [kept, from] = ['', 0];
    const keepUpTo = (end: number): void => {
      for (let place; (place = places[offsets.length]) && place.offset < end;)
        offsets.push(kept.length + place.offset - from);
      kept += text.slice(from, end);
    };
    for (const { kind, startLine, endLine } of this.index.facts(file)?.symbols ?? []) {
      const start = lines.startOf(startLine);
      if (!(isCallable(kind) || kind === 'test') || start < from || endLine - startLine < 2 || endLine >= lines.count)
        continue;
      const next = places[countWhile(places.length, (at) => places[at]!.line < startLine)];
      if (next && next.line <= endLine) continue;
      keepUpTo(start);
      from = lines.startOf(endLine + 1);
    }
    keepUpTo(text.length);
    return { text: kept, offsets };
  }
}
