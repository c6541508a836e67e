import { json } from 'node:stream/consumers';
import { type Answer, localServer } from './local-server.js';

/** A reply, or a function of the request's body that gives one. With none, the request is left hanging. */
export type Turn = Answer | ((body: any) => Answer | void);

export const completion = (message: object, more: object = {}, finish_reason = 'stop'): Answer => ({
  body: { choices: [{ index: 0, finish_reason, message: { role: 'assistant', ...message } }], ...more },
});

export const says = (content: string) => completion({ content });

/** Arguments that are no text are sent as JSON text, as the API has them. */
export const toolCall = (name: string, query: unknown, id = `id-${name}`) => ({
  id,
  type: 'function',
  function: { name, arguments: typeof query === 'string' ? query : JSON.stringify(query) },
});

export const calls = (name: string, query: unknown, more: object = {}) =>
  completion({ content: null, tool_calls: [toolCall(name, query)] }, more, 'tool_calls');

export const refuses = (status: number, message: string, headers = {}): Answer => ({
  status,
  headers,
  body: { error: { message } },
});

/** What strict servers demand: schemas that make a grammar, and well-formed calls, each answered in turn by id. */
function faultIn({ messages, tools = [] }: any) {
  if (/"pattern":"[^^]|"maxLength":\d{4}/.test(JSON.stringify(tools))) return 'a schema that llama.cpp cannot take';
  const open: string[] = [];
  for (const { role, tool_calls = [], tool_call_id } of messages) {
    if (role === 'tool' ? open.shift() !== tool_call_id : open.length > 0) return 'a reply is out of turn';
    for (const { id, function: call } of tool_calls) {
      if (!id || open.includes(id) || !/^[\w-]+$/.test(call.name)) return 'a bad id or name';
      if (!/^\{.*\}$/s.test(call.arguments)) return 'bad arguments';
      open.push(id);
    }
  }
  return open.length > 0 ? 'a call has no reply' : undefined;
}

/** An OpenAI-compatible `/chat/completions` that plays the turns in order, and the last one for ever. */
export async function chatEndpoint(...turns: Turn[]) {
  const bodies: any[] = [];
  const { url, requests } = await localServer(async ({ path }, response) => {
    if (path !== '/v1/chat/completions') return { status: 404, body: '404 page not found' };
    const body: any = await json(response.req);
    const turn = turns[bodies.push(body) - 1] ?? turns.at(-1)!;
    const fault = faultIn(body);
    if (fault) return refuses(418, `Invalid request: ${fault}.`);
    return typeof turn === 'function' ? turn(body) : turn;
  });
  return { baseUrl: `${url}/v1`, bodies, requests };
}
