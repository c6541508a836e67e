// Which lines of a hit hold the query's words.
import { symbolAtLine, type SymbolFacts } from '../syntax/facts.js';
import { isMember } from '../syntax/terms/units.js';
import type { Hit, Piece } from './hits.js';
import type { Ranking } from './ranker.js';

export interface MatchedLine {
  line: number;
  /** Of the first match, from 0. */
  column: number;
  /** The share of the query that the line holds; above 1 for a message that it holds word for word. */
  score: number;
}

/** Loose forms would light up lines that a reader sees no match in. */
const MIN_FORM_WEIGHT = 0.4;
const MESSAGE_PART = /[\p{L}\d_]+(?=([^\p{L}\d_]{1,3}[\p{L}\d_]+))/gu;

/** Finds the query's words in source text, by the start that all their inflections share. */
export class LineMatcher {
  readonly #shares = new Map<string, { label: string; share: number }>();
  readonly #pattern?: RegExp;
  readonly #messageParts: string[];

  constructor({ query, evidence }: Pick<Ranking, 'query' | 'evidence'>) {
    for (const [term, { word, weight }] of evidence.wordOfTerm) {
      const start = term.replace(/^\+|(?<=...)[ie]$/g, '');
      if (weight >= MIN_FORM_WEIGHT) this.#shares.set(start, { label: word.label, share: word.share * weight });
    }
    const starts = [...this.#shares.keys()].sort((a, b) => b.length - a.length);
    if (starts.length > 0) this.#pattern = new RegExp(starts.join('|'), 'g');
    this.#messageParts = [...query.text.toLowerCase().matchAll(MESSAGE_PART)].map(([word, next]) => word + next);
  }

  /** Best first. A class's methods are hits of their own, so their lines are left out. */
  linesOf(hit: Piece & Partial<Hit>, lines: readonly string[], symbols: readonly SymbolFacts[]): MatchedLine[] {
    const matched: MatchedLine[] = [];
    const last = Math.min(hit.endLine, lines.length);
    for (let line = hit.symbol?.leadLine ?? hit.startLine; line <= last; line++) {
      const holder = symbolAtLine(symbols, line);
      const inner = holder > hit.symbolIndex ? symbols[holder] : undefined;
      if (inner && !isMember(inner)) line = inner.endLine;
      else {
        const match = this.#match(lines[line - 1]!.toLowerCase(), !!hit.message);
        if (match) matched.push({ line, ...match });
      }
    }
    return matched.sort((a, b) => b.score - a.score || a.line - b.line);
  }

  #match(text: string, isMessage: boolean): Omit<MatchedLine, 'line'> | undefined {
    const parts = isMessage ? this.#messageParts.filter((part) => text.includes(part)) : [];
    if (parts.length >= 2)
      return { column: text.indexOf(parts[0]!), score: 1 + parts.length / this.#messageParts.length };
    const found = this.#pattern && text.match(this.#pattern);
    if (!found) return undefined;
    const words = new Map(found.map((start) => this.#shares.get(start)!).map(({ label, share }) => [label, share]));
    return { column: text.indexOf(found[0]), score: [...words.values()].reduce((sum, share) => sum + share, 0) };
  }
}
