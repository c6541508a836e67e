// The OpenAPI description of the routes that serve the page its data.
import type { UpstreamFamily } from '../platform/upstreams.js';
import { boolean, integer, listOf, object, objectOf, string } from './json-schema.js';

const time = { ...integer, description: 'Milliseconds since 1970.' };

const call = {
  id: integer,
  startedAt: time,
  caller: string,
  tool: string,
  subject: string,
  research: objectOf({}, { mainResearchGoal: string, researchGoal: string, reasoning: string }),
  status: { enum: ['running', 'hasResults', 'empty', 'error'] },
};
const callOptions = { folder: string, errorKind: string, failedQueries: integer, ms: integer, tokens: integer };

const languageServer = objectOf(
  { name: string, folder: string, state: { enum: ['loading', 'busy', 'idle', 'exited'] } },
  { problem: string },
);
const circuit = objectOf({ state: { enum: ['closed', 'half-open', 'open'] }, failures: integer, isHealthy: boolean });
const circuits: Record<UpstreamFamily, object> = {
  github: circuit,
  package: circuit,
  lsp: circuit,
  local: circuit,
  model: circuit,
};
const quota = objectOf({ resource: string, remaining: integer, limit: integer, resetsAt: time });

const source = objectOf({
  name: string,
  path: string,
  trusted: boolean,
  isProject: boolean,
  workspaces: listOf(string),
  index: objectOf(
    { status: { enum: ['none', 'stored', 'indexing', 'ready', 'failed', 'missing'] } },
    { percent: integer, done: integer, total: integer, generation: integer, error: string },
  ),
});
const gaps = listOf(
  objectOf({ reason: string, count: integer, files: listOf(objectOf({ path: string, reason: string })) }),
);

export const pageReplies: Record<string, { schema: object; query?: object }> = {
  '/trail': {
    query: { name: 'after', schema: integer },
    schema: objectOf({ version: integer, firstId: integer, calls: listOf(objectOf(call, callOptions)) }),
  },
  '/trail/{id}': { schema: objectOf(call, { ...callOptions, query: {}, reply: string }) },
  '/status': {
    schema: objectOf(
      {
        version: string,
        startedAt: time,
        isOwner: boolean,
        isOpen: boolean,
        restart: listOf(string),
        languageServers: listOf(languageServer),
        circuits: objectOf({}, circuits),
        githubQuotas: listOf(quota),
      },
      { tokenFile: string },
    ),
  },
  '/status/sources': { query: { name: 'watch', schema: string }, schema: objectOf({ sources: listOf(source) }) },
  '/status/cluster': {
    schema: objectOf(
      {
        state: { enum: ['none', 'failed', 'green', 'yellow', 'red'] },
        repositories: listOf(objectOf({ source: string, sha: string, pushedAt: string, files: integer })),
      },
      { error: string, addresses: listOf(string), status: object },
    ),
  },
  '/status/index': {
    query: { name: 'source', required: true, schema: string },
    schema: objectOf({
      files: integer,
      symbols: integer,
      bytes: integer,
      languages: listOf(objectOf({ language: string, files: integer, bytes: integer })),
      skipped: gaps,
      partial: gaps,
    }),
  },
};

const jsonOf = (schema: object): object => ({ content: { 'application/json': { schema } } });

export const signInOperation = {
  summary: 'Trade a ticket from "code-research open" for a session.',
  requestBody: { required: true, ...jsonOf(objectOf({ ticket: string })) },
  responses: {
    200: {
      description: "A bearer token that counts as the owner's until the server stops.",
      ...jsonOf(objectOf({ session: string })),
    },
    403: { description: 'The ticket has expired or was used.', ...jsonOf(object) },
  },
};
