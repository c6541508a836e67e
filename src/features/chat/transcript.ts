// What has been said and read, and the part of it that fits in one request.
import type { Completion, ToolCall } from './completion.js';
import { systemPrompt, userPrompt } from './prompt.js';
import type { ShownLine, ToolReply } from './toolbox.js';

const DROPPED = '[Dropped to make room. Call again if you need it.]';
/** A shorter piece of a reply tells nothing. */
const LEAST_REPLY_CHARS = 200;
/** The tags or the message around a reply. */
const WRAPPING_CHARS = 80;

interface Step {
  completion: Completion;
  replies: ToolReply[];
}

export interface View {
  messages: object[];
  /** The replies that it holds in full. */
  whole: Set<ToolReply>;
  lines: ShownLine[];
}

/** A server may parse the calls that it is sent back, so those that were malformed are made plain. */
function callMessage({ id, name, query, extras }: ToolCall): object {
  const plainName = /^[\w-]{1,64}$/.test(name) ? name : 'unknown';
  return { ...extras, id, type: 'function', function: { name: plainName, arguments: JSON.stringify(query ?? {}) } };
}

function assistantMessage({ text, calls, reasoning }: Completion): object {
  // Some gateways refuse an empty text beside calls.
  return { role: 'assistant', content: text || null, ...reasoning, tool_calls: calls.map(callMessage) };
}

/** Gives each reply its text in turn, while there is room. */
function share(replies: ToolReply[], maxChars: number): Omit<View, 'messages'> & { texts: Map<ToolReply, string> } {
  const texts = new Map<ToolReply, string>();
  let room = maxChars - replies.length * WRAPPING_CHARS;
  const lines = replies.flatMap((reply) => {
    const shown = reply.text.length <= room ? reply : room >= LEAST_REPLY_CHARS && reply.within?.(room);
    if (!shown) return [];
    texts.set(reply, shown.text);
    room -= shown.text.length;
    return shown.lines;
  });
  return { texts, lines, whole: new Set(replies.filter((reply) => texts.get(reply) === reply.text)) };
}

export class Transcript {
  readonly #steps: Step[] = [];

  constructor(
    private readonly question: string,
    private readonly sources: string[],
    private readonly seed: ToolReply,
  ) {}

  /** `replies` answer the completion's calls, in their order. */
  add(completion: Completion, replies: ToolReply[]): void {
    this.#steps.push({ completion, replies });
  }

  /** The dialogue so far. The oldest replies give way first. Undefined if it has no room for any. */
  forResearch(maxChars: number): View | undefined {
    const system = systemPrompt(this.sources, true);
    const said = JSON.stringify(this.#steps.map(({ completion }) => assistantMessage(completion)));
    const { texts, ...shown } = share(this.#byWorth(), maxChars - this.#overhead(system) - said.length);
    if (texts.size === 0) return undefined;
    const messages = [
      { role: 'system', content: system },
      { role: 'user', content: userPrompt(this.question, [texts.get(this.seed) ?? DROPPED]) },
      ...this.#steps.flatMap(({ completion, replies }) => [
        assistantMessage(completion),
        ...replies.map((reply, at) => ({
          role: 'tool',
          tool_call_id: completion.calls[at]!.id,
          content: texts.get(reply) ?? DROPPED,
        })),
      ]),
    ];
    return { messages, ...shown };
  }

  /**
   * The findings and the question, with no trace of a call. Every server takes that, and a model that would go on
   * calling has nothing to imitate.
   */
  forAnswer(maxChars: number): View | undefined {
    const system = systemPrompt(this.sources, false);
    const findings = this.#byWorth().filter(({ failed }) => !failed);
    const { texts, ...shown } = share(findings, maxChars - this.#overhead(system));
    if (texts.size === 0) return undefined;
    const messages = [
      { role: 'system', content: system },
      { role: 'user', content: userPrompt(this.question, [...texts.values()].reverse()) },
    ];
    return { messages, ...shown };
  }

  #overhead(system: string): number {
    return system.length + userPrompt(this.question, []).length;
  }

  /** The newest step's replies, then the first search, which was made for this very question, then the rest. */
  #byWorth(): ToolReply[] {
    const [newest = [], ...older] = this.#steps.map(({ replies }) => replies).reverse();
    return [...newest, this.seed, ...older.flat()];
  }
}
