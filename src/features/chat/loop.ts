// Lets a model call tools until it answers or meets a limit. At a limit it is asked to answer from what it has.
import type { CallContext } from '../../platform/call-context.js';
import { ToolError } from '../../platform/errors.js';
import { checkCitations, type Citation, LinesRead } from './citations.js';
import type { Completion, ToolCall } from './completion.js';
import type { ChatModel } from './model.js';
import type { Toolbox, ToolDefinition, ToolReply } from './toolbox.js';
import { Transcript, type View } from './transcript.js';

const MAX_CALLS_A_STEP = 6;
const MAX_FRUITLESS_STEPS = 3;
/** Time must be left for one more step and for the answer, whose prompt the server has not cached. */
const STEPS_IN_HAND = 3;
/** Of a request, what the replies of one step may take. */
const STEP_SHARE = 1 / 3;
const MAX_REPLY_CHARS = 16_000;
/** With less room beside the tools' definitions, the room is better spent on evidence. */
const LEAST_RESEARCH_CHARS = 4000;

/** Why the research ended before the model had finished. */
export type Limit = 'steps' | 'time' | 'tokens' | 'context' | 'no_progress' | 'no_tools';

export interface Task {
  question: string;
  /** The names of the repositories that the tools reach. */
  sources: string[];
  /** A first search for the question. */
  seed: ToolReply;
  toolbox: Toolbox;
}

export interface Research {
  /** With a mark after each citation that failed its check. Null if the model wrote none; `failure` says why. */
  answer: string | null;
  failure?: string;
  /** Whether the answer stops at the limit on a reply's length. */
  isCut?: boolean;
  citations: Citation[];
  limit?: Limit;
  calls: { tool: string; query: Record<string, unknown>; failed: boolean }[];
  usage: { requests: number; tokens: number };
}

export const replyChars = (model: ChatModel, calls = 1): number =>
  Math.min(MAX_REPLY_CHARS, Math.floor((model.promptChars(2) * STEP_SHARE) / calls));

const refusal = (text: string): ToolReply => ({ text: `Error: ${text}`, lines: [], failed: true });

export class ResearchLoop {
  readonly #transcript: Transcript;
  readonly #read = new LinesRead();
  readonly #replies = new Map<string, ToolReply>();
  readonly #calls: Research['calls'] = [];
  #limit?: Limit;

  constructor(
    private readonly task: Task,
    private readonly model: ChatModel,
    private readonly context: Pick<CallContext, 'signal' | 'reportProgress'>,
  ) {
    this.#transcript = new Transcript(task.question, task.sources, task.seed);
  }

  async run(): Promise<Research> {
    const { maxSeconds } = this.model.settings;
    const deadline = AbortSignal.timeout(Math.ceil(maxSeconds * 1000));
    const endsAt = performance.now() + maxSeconds * 1000;
    const signal = AbortSignal.any([this.context.signal, deadline]);
    try {
      const { text, isCut } = (await this.#research(endsAt, signal)) ?? (await this.#conclude(signal));
      return this.#result({ ...checkCitations(text, this.#read), ...(isCut && { isCut }) });
    } catch (error) {
      this.context.signal.throwIfAborted();
      if (!deadline.aborted && !(error instanceof ToolError)) throw error;
      const late = `The model did not finish within "maxSeconds" (${maxSeconds}).`;
      return this.#result({ answer: null, citations: [], failure: deadline.aborted ? late : (error as Error).message });
    }
  }

  #result(outcome: Omit<Research, 'limit' | 'calls' | 'usage'>): Research {
    const { requests, tokens } = this.model;
    return { ...outcome, limit: this.#limit, calls: this.#calls, usage: { requests, tokens } };
  }

  /** The answer, if the model gives one of its own accord. */
  async #research(endsAt: number, signal: AbortSignal): Promise<Completion | undefined> {
    const { definitions } = this.task.toolbox;
    let [fruitless, slowestMs] = [0, 0];
    for (;;) {
      const started = performance.now();
      const room = this.model.promptChars(2) - JSON.stringify(definitions).length;
      const view = room >= LEAST_RESEARCH_CHARS ? this.#transcript.forResearch(room) : undefined;
      this.#limit = this.#limitMet(fruitless, started + STEPS_IN_HAND * slowestMs < endsAt, !!view);
      if (this.#limit || !view) return undefined;
      const completion = await this.#ask(view, definitions, signal);
      if (!completion) continue;
      if (completion.calls.length === 0) return completion.text ? completion : undefined;
      const calls = completion.calls.slice(0, MAX_CALLS_A_STEP);
      const replies: ToolReply[] = [];
      for (const call of calls)
        replies.push(await this.#call(call, view, replyChars(this.model, calls.length), signal));
      this.#transcript.add({ ...completion, calls }, replies);
      fruitless = replies.every(({ failed }) => failed) ? fruitless + 1 : 0;
      slowestMs = Math.max(slowestMs, performance.now() - started);
    }
  }

  #limitMet(fruitless: number, hasTime: boolean, hasRoom: boolean): Limit | undefined {
    const { model } = this;
    if (!model.takesTools) return 'no_tools';
    if (fruitless >= MAX_FRUITLESS_STEPS) return 'no_progress';
    if (model.requests >= model.settings.maxSteps) return 'steps';
    if (!hasTime) return 'time';
    if (hasRoom) return undefined;
    return model.isShortOfTokens(2) ? 'tokens' : 'context';
  }

  async #conclude(signal: AbortSignal): Promise<Completion> {
    const view = this.#transcript.forAnswer(this.model.promptChars(1));
    if (!view) {
      const setting = this.model.isShortOfTokens(1) ? 'maxTotalTokens' : 'contextTokens';
      throw new ToolError('too_large', `The question leaves no room for evidence within "${setting}".`);
    }
    const completion = await this.#ask(view, [], signal);
    if (!completion) return this.#conclude(signal);
    if (completion.text && completion.calls.length === 0) return completion;
    const cut = 'The model used up its reply before it began to answer. Raise "maxReplyTokens" and "contextTokens".';
    throw new ToolError('upstream', completion.isCut ? cut : 'The model was asked for its answer and gave none.');
  }

  async #ask(view: View, tools: ToolDefinition[], signal: AbortSignal): Promise<Completion | undefined> {
    this.context.reportProgress({ message: `Asking ${this.model.settings.model}`, done: this.model.requests });
    const completion = await this.model.complete(view.messages, tools, signal);
    if (completion) this.#read.add(view.lines);
    return completion;
  }

  async #call({ name, query }: ToolCall, view: View, maxChars: number, signal: AbortSignal): Promise<ToolReply> {
    const names = this.task.toolbox.definitions.map((definition) => definition.name);
    if (!names.includes(name)) return refusal(`Call one of these tools by its name: ${names.join(', ')}.`);
    if (!query) return refusal('The arguments were not one JSON object. Send the call again.');
    const key = JSON.stringify([name, Object.entries(query).sort()]);
    const earlier = this.#replies.get(key);
    if (earlier && view.whole.has(earlier)) return refusal('You have made this call. Use its reply, or make another.');
    const reply = await this.task.toolbox.call(name, query, maxChars, signal);
    signal.throwIfAborted();
    this.#replies.set(key, reply);
    this.#calls.push({ tool: name, query, failed: reply.failed });
    return reply;
  }
}
