import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { ToolError, UpstreamFault } from './errors.js';
import { httpClient, type HttpReply, readBody } from './http-client.js';
import type { Services } from './services.js';
import { upstreams } from './upstreams.js';

const MAX_QUOTED_CHARS = 300;
const MAX_RETRY_AFTER_SECONDS = 30;
/** A shorter key is a placeholder such as "ollama", and may well be a word of the reply. */
const SHORTEST_SECRET_KEY = 8;
const KEY_MASK = '[REDACTED-key]';

export interface EndpointSettings {
  baseUrl: string;
  /** The variable that holds the key. */
  apiKeyVariable?: string;
  /** The longest silence in an attempt. */
  timeoutMs?: number;
}

/** The endpoint understood the request and will not serve it as it stands. */
export class EndpointRefusal extends ToolError {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super('upstream', message);
  }
}

const errorSchema = z.object({
  error: z.union([z.string(), z.object({ message: z.string() }).transform(({ message }) => message)]),
});

/** An OpenAI-compatible server. It gets no key but the one that the settings name, and no reply shows that key. */
export class ModelEndpoint {
  /** As a message would name it. */
  readonly name: string;
  readonly #key?: string;
  #waitMs = 0;

  constructor(
    purpose: string,
    private readonly settings: EndpointSettings,
    private readonly services: Services,
  ) {
    const { baseUrl, apiKeyVariable } = settings;
    this.name = `The ${purpose} endpoint at ${new URL(baseUrl).host}`;
    this.#key = apiKeyVariable && services.environment.variables[apiKeyVariable]?.trim();
    if (!apiKeyVariable || this.#key) return;
    // Keys get pasted where the variable's name belongs.
    const variable = /^[A-Z_][A-Z\d_]*$/.test(apiKeyVariable)
      ? apiKeyVariable
      : 'the variable that "apiKeyVariable" names';
    throw new ToolError('invalid', `Set ${variable} to the ${purpose} endpoint's key, then restart the server.`);
  }

  urlOf(route: string): string {
    const url = new URL(this.settings.baseUrl);
    url.pathname = `${url.pathname.replace(/\/+$/, '')}/${route}`;
    return url.href;
  }

  /** The reply's JSON, or undefined if it is none. Faults and rate limits are retried. */
  post(route: string, body: object, signal: AbortSignal): Promise<unknown> {
    const attempt = (): Promise<unknown> => this.#attempt(route, body, signal);
    return this.services.get(upstreams).call({ family: 'model', name: this.name }, attempt, signal);
  }

  async #attempt(route: string, body: object, signal: AbortSignal): Promise<unknown> {
    if (this.#waitMs > 0) await sleep(this.#waitMs, undefined, { signal });
    this.#waitMs = 0;
    const response = await this.services.get(httpClient).send({
      url: this.urlOf(route),
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(this.#key && { authorization: `Bearer ${this.#key}` }) },
      body: JSON.stringify(body),
      // The code goes where the user said, and nowhere else.
      redirect: 'manual',
      upstream: this.name,
      timeoutMs: this.settings.timeoutMs ?? 0,
      signal,
    });
    const text = (await readBody(response)).toString();
    const json = this.#parse(text);
    const reported = errorSchema.safeParse(json).data?.error;
    if (response.status < 300 && reported === undefined) return json;
    throw this.#failure(response, this.#masked(reported ?? text).slice(0, MAX_QUOTED_CHARS));
  }

  #failure({ status, headers }: HttpReply, reason: string): ToolError {
    const answered = `${this.name} answered ${status}`;
    if (status >= 300 && status < 400) {
      return new ToolError('upstream', `${answered}, a redirect, which is never followed. Check "baseUrl".`);
    }
    // Its message may quote a part of the key.
    if (status === 401) return new ToolError('upstream', `${answered}. Check "apiKeyVariable" and the key in it.`);
    // Ollama answers 500 when it has cut the question off a prompt that was too long.
    const isRefusal = status < 500 ? status >= 400 && status !== 429 : reason.includes('no user query found');
    if (isRefusal) return new EndpointRefusal(status, `${answered}: ${reason}`);
    const seconds = Number(headers.get('retry-after')) || 0;
    if (seconds > MAX_RETRY_AFTER_SECONDS) {
      return new ToolError('rate_limited', `${answered}, and asks for a wait of ${seconds} s: ${reason}`);
    }
    this.#waitMs = seconds * 1000;
    return new UpstreamFault(`${answered}: ${reason}`);
  }

  #parse(text: string): unknown {
    const mayHoldKey = (this.#key?.length ?? 0) >= SHORTEST_SECRET_KEY;
    const mask = (_name: string, value: unknown): unknown => (typeof value === 'string' ? this.#masked(value) : value);
    try {
      return JSON.parse(text, mayHoldKey ? mask : undefined);
    } catch {
      return undefined;
    }
  }

  #masked(text: string): string {
    return this.#key ? text.replaceAll(this.#key, KEY_MASK) : text;
  }
}
