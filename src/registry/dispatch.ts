import { randomUUID } from 'node:crypto';
import type { Caller, Progress } from '../platform/call-context.js';
import { type ErrorKind, messageOf, ToolError } from '../platform/errors.js';
import { log } from '../platform/log.js';
import type { Services } from '../platform/services.js';
import { despiteInterruptions } from '../platform/system-faults.js';
import { anchoredHints } from '../sources/anchor-query.js';
import { maskSecrets } from '../files/secrets.js';
import { admission, Overload } from './admission.js';
import { CHARS_PER_TOKEN, MAX_TOKENS } from './budget.js';
import type { Tool, ToolContext } from './define-tool.js';
import { type Budget, fit, type Fitted, roomForTool, type View } from './fit-reply.js';
import { readQuery, researchOf } from './read-query.js';
import { redact } from './redact.js';

const DEFAULT_TIMEOUT_MS = 60_000;
const MAX_MESSAGE_CHARS = 2000;

export interface CallOptions {
  services: Services;
  caller: Caller;
  /** The form that the client will get, which is the one held to the budget. */
  form: 'text' | 'data';
  /** Renders the text even for the data form. */
  alwaysRender?: boolean;
  /** Made by another call, which has been admitted already. */
  nested?: boolean;
  /** How many queries share the reply, and so its size limit. */
  sharedBy?: number;
  signal?: AbortSignal;
  requestId?: string;
  onProgress?(progress: Progress): void;
}

export interface Reply extends Fitted {
  status: 'hasResults' | 'empty' | 'error';
  errorKind?: ErrorKind;
  /** A failure's cause, and how to mend the call. */
  message?: string;
  retryAfterSeconds?: number;
  research: Record<string, string>;
  /** The same answer for a text of at most so many characters. A failure has none. */
  within?(limit: number): Fitted;
}

type Answer = Omit<Reply, 'research'>;

/** The one path of every call: validate, run, redact, budget, log. It never throws. */
export async function dispatch(tool: Tool, query: unknown, options: CallOptions): Promise<Reply> {
  const started = performance.now();
  const research = researchOf(query);
  const { requestId = randomUUID(), services } = options;
  // What is known of a caller's roots lasts as long as its object, which must therefore not outlive the call.
  const caller = { ...options.caller };
  const work = (): Promise<Answer> => answerQuery(tool, query, { ...options, caller });
  const answer = await (options.nested ? work() : services.get(admission).admit(work)).catch((error: unknown) =>
    failure(error, services),
  );
  if (caller.isRehearsal) return { ...answer, research };
  const ms = Math.round(performance.now() - started);
  const { status, errorKind } = answer;
  const goal = research.researchGoal ?? research.mainResearchGoal;
  const outcome = errorKind ?? status;
  const line = `${requestId.slice(0, 8)} ${tool.name} ${outcome} ${ms} ms${goal ? ` ${JSON.stringify(goal.slice(0, 80))}` : ''}`;
  services.get(log).write(errorKind ? 'warn' : 'info', line, { requestId, tool: tool.name, outcome, ms, goal });
  return { ...answer, research };
}

async function answerQuery(tool: Tool, query: unknown, options: CallOptions): Promise<Answer> {
  const warnings = new Set<string>();
  const { input, maxTokens } = readQuery(tool, query, (remark) => warnings.add(remark));
  const limitFor = (tokens = MAX_TOKENS): number =>
    Math.min(tokens, Math.floor(MAX_TOKENS / (options.sharedBy ?? 1))) * CHARS_PER_TOKEN;
  const textLimit = limitFor(maxTokens ?? Math.max(tool.defaultTokens ?? MAX_TOKENS, tool.tokensFor?.(input) ?? 0));
  const budget: Budget = {
    text: options.form === 'text' || options.alwaysRender ? textLimit : undefined,
    data: options.form === 'data' ? limitFor(maxTokens) : undefined,
  };
  const openings = new Set<string>();
  let otherRoot: { name: string; path: string } | undefined;
  const result = await runInTime(tool, input, options, {
    services: options.services,
    caller: options.caller,
    readsFilesAlone: tool.readsFilesAlone,
    maxChars: roomForTool(textLimit, budget.data),
    reportProgress: (progress) => options.onProgress?.(progress),
    warn: (message) => warnings.add(message),
    announce: (message) => void (options.form === 'text' ? openings : warnings).add(message),
    noteOtherRoot: (root) => void (otherRoot = root),
  }).catch((error: unknown) => {
    // A caveat, such as the version that was read, may be why something is not there.
    if (!(error instanceof ToolError) || error.kind !== 'not_found') throw error;
    throw new ToolError('not_found', [error.message, ...warnings].join(' '));
  });
  const view: View = {
    isEmpty: (data) => tool.isEmpty(data),
    render: (data) => [...openings, tool.render(data, input)].join('\n'),
    hints: (data) => [
      ...warnings,
      ...anchoredHints((asked) => tool.hints?.(data, asked) ?? [], input, otherRoot, options),
    ],
  };
  const { isEmpty, ...fitted } = fit(result, view, budget);
  return { status: isEmpty ? 'empty' : 'hasResults', ...fitted, within: (text) => fit(result, view, { text }) };
}

/** Answers at the deadline even if the tool is slow to notice its signal. */
function runInTime(
  tool: Tool,
  input: Record<string, unknown>,
  { signal: clientSignal }: CallOptions,
  context: Omit<ToolContext, 'signal'>,
): Promise<object> {
  const controller = new AbortController();
  const cleanUps: (() => Promise<void>)[] = [];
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
    else
      despiteInterruptions(() => tool.run(input, { ...context, signal, atEnd: (cleanUp) => cleanUps.push(cleanUp) }))
        .then(resolve, reject)
        .then(() => Promise.allSettled(cleanUps.map((cleanUp) => cleanUp())));
  }).finally(() => {
    clearTimeout(timer);
    clientSignal?.removeEventListener('abort', cancel);
  });
}

function failure(error: unknown, services: Services): Answer {
  const errorKind = error instanceof ToolError ? error.kind : 'internal';
  const message = maskSecrets(messageOf(error)).slice(0, MAX_MESSAGE_CHARS);
  if (errorKind === 'internal') services.get(log).write('error', message, { stack: redact((error as Error)?.stack) });
  const text = errorKind === 'not_ready' ? message : `Error: ${message}`;
  const retryAfterSeconds = error instanceof Overload ? error.retryAfterSeconds : undefined;
  return { status: 'error', errorKind, message, retryAfterSeconds, data: { error: message }, text, hints: [] };
}
