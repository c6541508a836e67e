import { z } from 'zod';
import { ToolError } from '../../../platform/errors.js';
import { defineTool, formatHint, type Hint, type ToolContext } from '../../../registry/define-tool.js';
import type { Reply } from '../../../registry/dispatch.js';
import { type Limit, replyChars, type Research, ResearchLoop } from '../../../features/chat/loop.js';
import { ChatModel } from '../../../features/chat/model.js';
import { chatSettings, MAX_SECONDS } from '../../../features/chat/settings.js';
import type { Answer } from '../../../features/explore/answer.js';
import { selectSources } from '../../../sources/data-sources.js';
import { explore } from '../../explore/explore.js';
import { counted } from '../../../platform/wording.js';
import { ModelTools } from './model-tools.js';

/** For the first search, which the model's own time limit does not cover. */
const SEED_SECONDS = 120;
const MAX_SOURCES = 100;

const input = z.object({
  question: explore.input.shape.question.describe('A full question, with all its context: nothing is remembered.'),
  data_sources: z.array(z.string()).max(MAX_SOURCES).optional().describe('Repositories or workspaces.'),
});

type Input = z.output<typeof input>;

interface ChatResult extends Research {
  model: string | null;
  /** What `explore` found, in place of an answer. */
  evidence?: Answer;
}

const NO_MODEL: ChatResult = {
  answer: null,
  failure: 'None is configured.',
  model: null,
  citations: [],
  calls: [],
  usage: { requests: 0, tokens: 0 },
};

const LIMITS: Record<Limit, string> = {
  steps: 'it reached "maxSteps"',
  time: 'it neared "maxSeconds"',
  tokens: 'it neared "maxTotalTokens"',
  context: '"contextTokens" left no room for tools',
  no_progress: "the model's calls kept failing or repeating",
  no_tools: 'the endpoint refused the tools',
};

/** Passes on its caveats. Its next calls are given as this tool's own, so that they name their source. */
function evidenceOf({ data, hints }: Reply, question: string, context: ToolContext): Answer {
  const advice = explore.hints!(data as Answer, { question }).map(formatHint);
  for (const hint of hints) if (!advice.includes(hint)) context.warn(hint);
  return data as Answer;
}

async function research({ question, data_sources: names = [] }: Input, context: ToolContext): Promise<ChatResult> {
  const settings = chatSettings(context.services);
  const model = settings && new ChatModel(settings, context.services, context.warn);
  const tools = new ModelTools(question, await selectSources(names, context), context);
  const room = model ? replyChars(model) : context.maxChars;
  const seed = await tools.dispatch(explore, { question }, room, context.signal);
  if (seed.errorKind) throw new ToolError(seed.errorKind, seed.message!);
  if (!model) return { ...NO_MODEL, evidence: evidenceOf(seed, question, context) };

  const task = { question, sources: tools.roots.map(({ name }) => name), seed: tools.forModel(seed), toolbox: tools };
  const result = { ...(await new ResearchLoop(task, model, context).run()), model: settings.model };
  return result.answer === null ? { ...result, evidence: evidenceOf(seed, question, context) } : result;
}

function verdict({ citations }: ChatResult): string {
  if (citations.length === 0) return 'It cites no lines, so nothing in it is verified.';
  const verified = citations.filter(({ status }) => status === 'verified').length;
  return `Citations of lines that it read: ${verified} of ${citations.length}.`;
}

/** The verdict comes first, where a cut cannot take it. */
function render(result: ChatResult, query: Input): string {
  const { answer, model, failure, evidence, calls, limit, isCut } = result;
  if (evidence)
    return `No model wrote an answer. ${failure}\nThis is explore's evidence:\n\n${explore.render(evidence, query)}`;
  return [
    `Written by ${model} after ${counted(calls.length + 1, 'tool call')}. ${verdict(result)}`,
    limit && `The research was cut short: ${LIMITS[limit]}.`,
    isCut && "The answer was cut short at the limit on the model's reply.",
    `\n${answer}`,
  ]
    .filter(Boolean)
    .join('\n');
}

function hints({ model, evidence }: ChatResult, query: Input): Hint[] {
  const setting = '"chat": {"baseUrl": "http://localhost:11434/v1", "model": "<name>"}';
  const setUp = model ? [] : [`For a written answer, the user can add ${setting} to their config.json.`];
  return [...(evidence ? explore.hints!(evidence, query) : []), ...setUp];
}

export const chat = defineTool({
  name: 'chat',
  description:
    "Has the user's configured model research a question and write an answer with checked citations. Slow: use it only when asked to. With no model, gives explore's evidence.",
  input,
  aliases: { query: 'question', data_source: 'data_sources', path: 'data_sources' },
  example: { question: 'How is a failed request retried?' },
  openWorld: true,
  defaultTokens: 5000,
  timeoutMs: (SEED_SECONDS + MAX_SECONDS) * 1000,
  run: research,
  isEmpty: ({ evidence }) => evidence?.evidence === 'none',
  render,
  hints,
});
