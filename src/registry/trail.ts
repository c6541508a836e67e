import type { Caller } from '../platform/call-context.js';
import type { ErrorKind } from '../platform/errors.js';
import { defineService } from '../platform/services.js';
import { maskedSlice } from '../files/secrets.js';
import { CHARS_PER_TOKEN } from './budget.js';
import { isRecord, researchOf } from './read-query.js';

const MAX_CALLS = 1000;
const MAX_CHARS = 8_000_000;
const MAX_TEXT_CHARS = 2000;
const MAX_LABEL_CHARS = 60;
const MAX_ITEMS = 50;
const MAX_DEPTH = 4;

export interface TrailCall {
  /** Counts up from 1. */
  id: number;
  /** The trail's version when this call last changed. */
  version: number;
  startedAt: number;
  caller: Caller;
  tool: string;
  /** As sent, but masked, and shortened if it is very large. */
  query: unknown;
  research: Record<string, string>;
  status: 'running' | 'hasResults' | 'empty' | 'error';
  errorKind?: ErrorKind;
  /** How many queries of a call with several have failed, while others were answered. */
  failedQueries?: number;
  ms?: number;
  tokens?: number;
  /** What the caller got, as it was sent. */
  reply?: string;
}

export type Outcome = Pick<TrailCall, 'status' | 'errorKind' | 'failedQueries'>;

type Start = Pick<TrailCall, 'caller' | 'tool' | 'query'>;

/** The latest calls, in memory alone. Whoever sends a reply records it, so a refusal is a call like any other. */
export class Trail {
  version = 0;
  readonly #sizes = new Map<TrailCall, number>();
  #lastId = 0;
  #chars = 0;

  /** Oldest first. What was asked with the owner's token is shown to the owner alone. */
  visibleTo({ isOwner }: Caller): TrailCall[] {
    return [...this.#sizes.keys()].filter(({ caller }) => isOwner || !caller.isOwner);
  }

  /** Returns the function that records how the call ended. */
  begin(start: Start): (outcome: Outcome, reply: string) => void {
    if (start.caller.isUntracked) return () => undefined;
    const started = performance.now();
    const query = abridged(start.query, MAX_DEPTH);
    const first: unknown = isRecord(query) && Array.isArray(query.queries) ? query.queries[0] : undefined;
    const call: TrailCall = {
      caller: { ...start.caller, label: maskedSlice(start.caller.label ?? '', 0, MAX_LABEL_CHARS) },
      tool: maskedSlice(start.tool, 0, MAX_LABEL_CHARS),
      query,
      research: { ...researchOf(query), ...researchOf(first) },
      id: ++this.#lastId,
      version: 0,
      startedAt: Date.now(),
      status: 'running',
    };
    this.#keep(call, JSON.stringify(query ?? null).length);
    return (outcome, sent) => {
      if (!this.#sizes.has(call)) return;
      // A refusal may quote what was sent to it. Every other reply has been masked.
      const reply = outcome.status === 'error' ? maskedSlice(sent, 0, sent.length) : sent;
      const [ms, tokens] = [Math.round(performance.now() - started), Math.ceil(sent.length / CHARS_PER_TOKEN)];
      Object.assign(call, outcome, { reply, ms, tokens });
      this.#keep(call, reply.length);
    };
  }

  #keep(call: TrailCall, addedChars: number): void {
    call.version = ++this.version;
    this.#sizes.set(call, (this.#sizes.get(call) ?? 0) + addedChars);
    this.#chars += addedChars;
    for (const [oldest, size] of this.#sizes) {
      if (this.#sizes.size <= MAX_CALLS && this.#chars <= MAX_CHARS) break;
      this.#sizes.delete(oldest);
      this.#chars -= size;
    }
  }
}

function abridged(value: unknown, depth: number): unknown {
  if (typeof value === 'string') return shortText(value);
  if (typeof value !== 'object' || value === null) return value;
  if (depth === 0) return '...';
  if (Array.isArray(value)) return value.slice(0, MAX_ITEMS).map((item: unknown) => abridged(item, depth - 1));
  const fields = Object.entries(value).slice(0, MAX_ITEMS);
  return Object.fromEntries(fields.map(([name, field]) => [shortText(name), abridged(field, depth - 1)]));
}

function shortText(text: string): string {
  if (text.length <= MAX_TEXT_CHARS) return maskedSlice(text, 0, text.length);
  // A slice would keep the whole text in memory.
  return structuredClone(`${maskedSlice(text, 0, MAX_TEXT_CHARS)}...`);
}

export const trail = defineService({ create: () => new Trail() });
