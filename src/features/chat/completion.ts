// Reads a reply of `/chat/completions`, in the many forms that servers and small models give it.
import { z } from 'zod';

export interface ToolCall {
  id: string;
  name: string;
  /** Undefined if they were no JSON object. */
  query?: Record<string, unknown>;
  /** Fields that the server wants back with the call, such as a signature of the model's reasoning. */
  extras: Record<string, unknown>;
}

export interface Completion {
  text: string;
  calls: ToolCall[];
  /** The model's thinking, in the server's own fields. Some refuse a later request that lacks it. */
  reasoning: Record<string, unknown>;
  isCut: boolean;
  tokens?: number;
  promptTokens?: number;
}

const querySchema = z.record(z.string(), z.unknown());
const functionSchema = z.object({ name: z.string().catch(''), arguments: z.unknown().optional() });
const callSchema = z.object({
  id: z.string().catch(''),
  function: functionSchema.catch({ name: '' }),
  extra_content: z.unknown().optional(),
});
const partsSchema = z.array(z.object({ text: z.string().catch('') }));
const choiceSchema = z.object({
  finish_reason: z.string().nullish(),
  message: z.object({
    content: z.union([z.string(), partsSchema.transform((parts) => parts.map(({ text }) => text).join(''))]).nullish(),
    reasoning_content: z.unknown().optional(),
    reasoning: z.unknown().optional(),
    reasoning_details: z.unknown().optional(),
    tool_calls: z.array(callSchema).nullish(),
  }),
});
const replySchema = z.object({
  choices: z.tuple([choiceSchema], z.unknown()),
  usage: z
    .object({ total_tokens: z.number().positive().optional(), prompt_tokens: z.number().optional() })
    .optional()
    .catch(undefined),
});
const writtenCallSchema = z.union([
  z.object({ name: z.string(), arguments: z.unknown().nonoptional() }),
  z
    .object({ name: z.string(), parameters: querySchema })
    .transform((call) => ({ ...call, arguments: call.parameters })),
]);

type RawCall = z.output<typeof callSchema>;

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Arguments come as JSON text, as an object, encoded twice, or not at all. */
function queryOf(given: unknown): ToolCall['query'] {
  if (given === undefined || given === null || given === '') return {};
  if (typeof given !== 'string') return querySchema.safeParse(given).data;
  const parsed = parseJson(given);
  return parsed === undefined ? undefined : queryOf(parsed);
}

/** The calls that a server left in the text, because it does not know the model's way of writing them. */
function writtenCalls(text: string): RawCall[] {
  const tagged = [...text.matchAll(/^<tool_call>([^]*?)(?:<\/tool_call>|(?![^]))/gm)].map(([, json = '']) => json);
  const calls = (tagged.length > 0 ? tagged : [text.replace(/^```\w*|```$/g, '')])
    .flatMap(parseJson)
    .map((json) => writtenCallSchema.safeParse(json).data);
  if (tagged.length === 0 && calls.includes(undefined)) return [];
  return calls.map((call) => ({ id: '', function: call ?? { name: '' } }));
}

/** Some templates open the thinking themselves, and a reply that is cut short never closes it. */
const withoutThinking = (text: string): string => text.replace(/^\s*<think>(?![^]*<\/think>)[^]*|^[^]*?<\/think>/, '');

/** Undefined if it is no chat completion. `step` keeps the ids that are made here apart. */
export function readCompletion(reply: unknown, step: number): Completion | undefined {
  const parsed = replySchema.safeParse(reply).data;
  if (!parsed) return undefined;
  const [{ message, finish_reason: finish }] = parsed.choices;
  const text = withoutThinking(message.content ?? '').trim();
  const isNative = !!message.tool_calls?.length;
  const rawCalls = isNative ? message.tool_calls! : writtenCalls(text);
  const hasOwnId = (id: string, at: number): boolean => !!id && rawCalls.findIndex((call) => call.id === id) === at;
  return {
    text: isNative || rawCalls.length === 0 ? text : '',
    calls: rawCalls.map(({ id, function: { name, arguments: given }, ...extras }, at) => ({
      // Nine letters and digits are the one form that every server takes.
      id: hasOwnId(id, at) ? id : `call${String(step * 1000 + at).padStart(5, '0')}`,
      name,
      query: queryOf(given),
      extras,
    })),
    reasoning: Object.fromEntries(
      Object.entries(message).filter(([name, value]) => name.startsWith('reasoning') && value !== null),
    ),
    isCut: finish === 'length',
    tokens: parsed.usage?.total_tokens,
    promptTokens: parsed.usage?.prompt_tokens,
  };
}
