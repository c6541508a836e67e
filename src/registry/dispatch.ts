import { randomUUID } from 'node:crypto';
import type { Caller, Progress } from '../platform/call-context.js';
import { type ErrorKind, messageOf, ToolError } from '../platform/errors.js';
import { log } from '../platform/log.js';
import type { Services } from '../platform/services.js';
import { anchorQuery } from '../sources/anchor-query.js';
import { maskSecrets } from '../workspace/secrets.js';
import { CHARS_PER_TOKEN, cutData, cutText, MAX_TOKENS } from './budget.js';
import { formatHint, type Hint, type Tool, type ToolContext } from './define-tool.js';
import { isRecord, readQuery, RESEARCH_FIELDS } from './read-query.js';
import { redact } from './redact.js';

const DEFAULT_TIMEOUT_MS = 60_000;
const MAX_MESSAGE_CHARS = 2000;
// Kept back from a tool's room for its hints and the envelope.
const RESERVE_SHARE = 0.2;
const MAX_RESERVE_CHARS = 600;
const ENVELOPE_CHARS = 200;
/** A field of a hint's call that says where to go on from. */
const POSITION_FIELD = /[{,]"(?:\w*(?:offset|pageNumber)|page|start_?line)":\d/i;

export interface CallOptions {
  services: Services;
  caller: Caller;
  /** The form that the client will get, which is the one held to the budget. */
  form: 'text' | 'data';
  /** How many queries share the reply, and so its size limit. */
  sharedBy?: number;
  signal?: AbortSignal;
  requestId?: string;
  onProgress?(progress: Progress): void;
}

export interface Reply {
  status: 'hasResults' | 'empty' | 'error';
  errorKind?: ErrorKind;
  data: object;
  /** The rendered answer with its hints; empty when the data form was asked for. */
  text: string;
  hints: string[];
  research: Record<string, string>;
}

type Answer = Omit<Reply, 'research'>;

/** The one path of every call: validate, run, redact, budget, record. It never throws. */
export async function dispatch(tool: Tool, query: unknown, options: CallOptions): Promise<Reply> {
  const started = performance.now();
  const research = researchOf(query);
  const answer = await answerQuery(tool, query, options).catch((error: unknown) => failure(error, options.services));
  const { requestId = randomUUID(), services } = options;
  const ms = Math.round(performance.now() - started);
  const goal = research.researchGoal ?? research.mainResearchGoal;
  const outcome = answer.errorKind ?? answer.status;
  const line = `${requestId.slice(0, 8)} ${tool.name} ${outcome} ${ms} ms${goal ? ` ${JSON.stringify(goal.slice(0, 80))}` : ''}`;
  services.get(log).write(answer.errorKind ? 'warn' : 'info', line, { requestId, tool: tool.name, outcome, ms, goal });
  return { ...answer, research };
}

function researchOf(query: unknown): Record<string, string> {
  const research: Record<string, string> = {};
  for (const field of RESEARCH_FIELDS) {
    const value = isRecord(query) ? query[field] : undefined;
    if (typeof value === 'string') research[field] = maskSecrets(value).slice(0, MAX_MESSAGE_CHARS);
  }
  return research;
}

async function answerQuery(tool: Tool, query: unknown, options: CallOptions): Promise<Answer> {
  const warnings = new Set<string>();
  const warn = (message: string): void => void warnings.add(message);
  const { input, maxTokens } = readQuery(tool, query, warn);
  const limitFor = (tokens = MAX_TOKENS): number =>
    Math.min(tokens, Math.floor(MAX_TOKENS / (options.sharedBy ?? 1))) * CHARS_PER_TOKEN;
  const textLimit = limitFor(maxTokens ?? Math.max(tool.defaultTokens ?? MAX_TOKENS, tool.tokensFor?.(input) ?? 0));
  let anchor = (hint: Hint): Hint => hint;

  const result = await runInTime(tool, input, options, {
    services: options.services,
    caller: options.caller,
    maxChars: textLimit - Math.min(MAX_RESERVE_CHARS, Math.floor(textLimit * RESERVE_SHARE)),
    reportProgress: (progress) => options.onProgress?.(progress),
    warn,
    noteOtherRoot: (root) => {
      anchor = (hint) => (typeof hint === 'string' ? hint : { ...hint, query: anchorQuery(hint.query, root) });
    },
  });
  const data = redact(result);
  const status = tool.isEmpty(data) ? 'empty' : 'hasResults';
  const hints = [...warnings, ...(tool.hints?.(data, input) ?? [])].map((hint) =>
    maskSecrets(formatHint(anchor(hint))),
  );
  return options.form === 'text'
    ? { status, data, hints, text: fitText(tool.render(data, input), hints, textLimit) }
    : { status, text: '', ...fitData(data, hints, limitFor(maxTokens)) };
}

/** Answers at the deadline even if the tool is slow to notice its signal. */
function runInTime(
  tool: Tool,
  input: Record<string, unknown>,
  { signal: clientSignal }: CallOptions,
  context: Omit<ToolContext, 'signal'>,
): Promise<object> {
  const controller = new AbortController();
  const timeoutMs = tool.timeoutMs ?? DEFAULT_TIMEOUT_MS;
  const cancel = (): void => controller.abort(new ToolError('cancelled', 'The client cancelled the call.'));
  const timer = setTimeout(() => {
    const message = `${tool.name} timed out after ${timeoutMs / 1000} s, so the answer is unknown. Narrow the call.`;
    controller.abort(new ToolError('timeout', message));
  }, timeoutMs);
  clientSignal?.addEventListener('abort', cancel);
  return new Promise<object>((resolve, reject) => {
    const { signal } = controller;
    signal.addEventListener('abort', () => reject(signal.reason));
    if (clientSignal?.aborted) cancel();
    else tool.run(input, { ...context, signal }).then(resolve, reject);
  }).finally(() => {
    clearTimeout(timer);
    clientSignal?.removeEventListener('abort', cancel);
  });
}

function cutNotice(limit: number): string {
  const canRaise = limit < MAX_TOKENS * CHARS_PER_TOKEN;
  return `Cut short at ${limit / CHARS_PER_TOKEN} tokens: narrow the call${canRaise ? ' or raise max_tokens' : ''}.`;
}

/** A tool's next page starts after all that it rendered, so after a cut it would skip what was cut. */
const trueAfterCut = (hints: string[]): string[] => hints.filter((hint) => !POSITION_FIELD.test(hint));

function footerOf(hints: string[], limit = Infinity): string {
  const footer = hints.map((hint) => `\nhint: ${hint}`).join('');
  return footer.length <= limit ? footer : footer.slice(0, footer.lastIndexOf('\n', limit));
}

function fitText(body: string, hints: string[], limit: number): string {
  const footer = [footerOf(hints), footerOf(hints, limit / 2)].find(({ length }) => body.length + length <= limit);
  if (footer !== undefined) return body + footer;
  const tail = `\n${cutNotice(limit)}${footerOf(trueAfterCut(hints), limit / 2)}`;
  return cutText(body, limit - tail.length) + tail;
}

function fitData(data: object, allHints: string[], limit: number): { data: object; hints: string[] } {
  const room = limit - Math.min(ENVELOPE_CHARS, limit * RESERVE_SHARE);
  if (JSON.stringify([data, allHints]).length <= room) return { data, hints: allHints };
  const someHints = cutData(allHints, room / 3) as string[];
  if (JSON.stringify([data, someHints]).length <= room) return { data, hints: someHints };
  const hints = [cutNotice(limit), ...(cutData(trueAfterCut(allHints), room / 6) as string[])];
  return { data: { ...(cutData(data, room - JSON.stringify(hints).length) as object), truncated: true }, hints };
}

function failure(error: unknown, services: Services): Answer {
  const errorKind = error instanceof ToolError ? error.kind : 'internal';
  const message = maskSecrets(messageOf(error)).slice(0, MAX_MESSAGE_CHARS);
  if (errorKind === 'internal') services.get(log).write('error', message, { stack: redact((error as Error)?.stack) });
  const text = errorKind === 'not_ready' ? message : `Error: ${message}`;
  return { status: 'error', errorKind, data: { error: message }, text, hints: [] };
}
