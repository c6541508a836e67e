// One question's use of the model: what it has spent, and what the server turned out not to take.
import { ToolError } from '../../platform/errors.js';
import { EndpointRefusal, ModelEndpoint } from '../../platform/model-endpoint.js';
import type { Services } from '../../platform/services.js';
import { type Completion, readCompletion } from './completion.js';
import type { ChatSettings } from './settings.js';
import type { ToolDefinition } from './toolbox.js';

/** Numbered source takes more tokens than prose does. */
const CHARS_PER_MODEL_TOKEN = 3;
/** Of the context, the most that is kept for the model's reply. */
const REPLY_SHARE = 0.25;
const LEAST_CONTEXT_TOKENS = 500;

const TOO_LONG = /context[ _](size|length|window)|(prompt|input) is too long|too many tokens|no user query found/i;
/** No tokenizer packs source tighter, so a count that implies more is that of a shortened prompt. */
const MOST_CHARS_PER_TOKEN = 6.5;
/** No server's context is smaller. A lower count is wrong, or leaves out cached tokens. */
const LEAST_CUT_PROMPT_TOKENS = 1000;
const TOO_LARGE_STATUS = 413;
const BAD_REQUEST_STATUSES = [400, 422];

const tokensOf = (value: unknown): number => Math.ceil(JSON.stringify(value).length / CHARS_PER_MODEL_TOKEN);

export class ChatModel {
  requests = 0;
  /** As the server counts them, or else estimated. */
  tokens = 0;
  takesTools = true;
  #contextTokens: number;
  #replyLimitField = 'max_tokens';
  readonly #endpoint: ModelEndpoint;

  constructor(
    readonly settings: ChatSettings,
    services: Services,
    private readonly warn: (message: string) => void,
  ) {
    this.#endpoint = new ModelEndpoint('chat', settings, services);
    this.#contextTokens = settings.contextTokens;
  }

  /** The room for the next request's messages and tools, if `requestsLeft` are to share the unspent tokens. */
  promptChars(requestsLeft: number): number {
    const tokens = this.#tokensForOneOf(requestsLeft);
    return (tokens - this.#replyTokens(tokens)) * CHARS_PER_MODEL_TOKEN;
  }

  /** Whether the unspent tokens, and not the context, are what limits a request. */
  isShortOfTokens(requestsLeft: number): boolean {
    return this.#tokensForOneOf(requestsLeft) < this.#contextTokens;
  }

  /** Undefined if the server refused in a way that has now been allowed for: build the request anew. */
  async complete(messages: object[], tools: ToolDefinition[], signal: AbortSignal): Promise<Completion | undefined> {
    const body = {
      ...this.settings.parameters,
      model: this.settings.model,
      messages,
      tools: tools.length > 0 ? tools.map((tool) => ({ type: 'function', function: tool })) : undefined,
      [this.#replyLimitField]: this.#replyTokens(this.#tokensForOneOf(tools.length > 0 ? 2 : 1)),
      stream: false,
    };
    try {
      const completion = readCompletion(await this.#endpoint.post('chat/completions', body, signal), this.requests);
      if (!completion) {
        throw new ToolError('upstream', `${this.#endpoint.name} sent no chat completion. "baseUrl" often ends in /v1.`);
      }
      this.requests += 1;
      this.tokens += completion.tokens ?? tokensOf([body, completion]);
      const { promptTokens = 0 } = completion;
      const isShortened =
        promptTokens >= LEAST_CUT_PROMPT_TOKENS &&
        JSON.stringify([messages, body.tools]).length > promptTokens * MOST_CHARS_PER_TOKEN;
      // Ollama drops the oldest messages, the question first, and answers as if nothing were amiss.
      return isShortened && this.#shrinkTo(promptTokens) ? undefined : completion;
    } catch (error) {
      if (error instanceof EndpointRefusal && this.#adapt(error, tools.length > 0, tokensOf(body))) return;
      throw error;
    }
  }

  /** Each change can be made only so often, so the retries end. */
  #adapt({ status, message }: EndpointRefusal, hadTools: boolean, sentTokens: number): boolean {
    if (status === TOO_LARGE_STATUS || TOO_LONG.test(message)) return this.#shrinkTo(sentTokens);
    if (message.includes('max_completion_tokens') && this.#replyLimitField === 'max_tokens') {
      this.#replyLimitField = 'max_completion_tokens';
      return true;
    }
    // Servers refuse tools in too many words to list, and tools are all that is unusual in a request.
    if (!hadTools || !(BAD_REQUEST_STATUSES.includes(status) || /\btool/.test(message))) return false;
    this.takesTools = false;
    this.warn(`The model went without tools. ${message}`);
    return true;
  }

  #shrinkTo(tokens: number): boolean {
    this.#contextTokens = Math.floor(Math.min(tokens, this.#contextTokens * (1 - REPLY_SHARE)));
    this.warn('The model\'s context is smaller than "contextTokens", so it was shown less. Make the two agree.');
    return this.#contextTokens >= LEAST_CONTEXT_TOKENS;
  }

  #tokensForOneOf(requests: number): number {
    return Math.min(this.#contextTokens, Math.floor((this.settings.maxTotalTokens - this.tokens) / requests));
  }

  #replyTokens(ofTokens: number): number {
    return Math.min(this.settings.maxReplyTokens, Math.floor(ofTokens * REPLY_SHARE));
  }
}
