import { packageVersion } from '../platform/package-info.js';
import type { Tool } from '../registry/define-tool.js';
import { MAX_QUERIES } from '../registry/dispatch-all.js';
import { inputSchemaOf } from '../registry/input-schema.js';
import { allTools, toolsets } from '../tools/catalog.js';
import { listOf, object, objectOf, string } from './json-schema.js';
import { pageReplies, signInOperation } from './page-schemas.js';
import { OUTPUT_FORMATS } from './tool-api-route.js';

export const readRoutes: Record<string, string> = {
  '/health': 'Status, memory and circuit breakers.',
  '/trail': 'The latest calls, without their replies; `?after=<version>` gives those that have changed since.',
  '/trail/{id}': 'One call, with its query and its exact reply.',
  '/status': "Language servers, circuit breakers and GitHub's remaining quota.",
  '/status/sources': 'Each source, with the progress of its index.',
  '/status/cluster': "The cluster's health and repositories, or why it cannot be asked.",
  '/status/index': 'The size, languages and skipped files of the index of `?source=<name or path>`.',
  '/openapi.json': 'The OpenAPI description.',
  '/tools/list': 'Name and description of each tool.',
  '/tools/info': 'All tools; `?schema=true` and `?hints=true` add those parts.',
  '/tools/info/{name}': "One tool's JSON Schema and hints.",
  '/tools/metadata': 'The system prompt, and counts of tools and prompts.',
  '/tools/system': 'The system prompt.',
  '/tools/schemas': "Every tool's JSON Schema.",
  '/tools/initContext': 'The system prompt and every schema in one reply.',
  '/prompts/list': 'Name, description and arguments of each prompt.',
  '/prompts/info/{name}': "One prompt's text.",
};

const strings = listOf(string);
const reference = (name: string): object => ({ $ref: `#/components/schemas/${name}` });

const replySchemas = {
  SingleReply: objectOf({
    tool: { type: 'string' },
    success: { type: 'boolean' },
    data: object,
    hints: strings,
    research: object,
  }),
  BulkReply: objectOf({
    tool: { type: 'string' },
    bulk: { const: true },
    success: { type: 'boolean' },
    instructions: { type: 'string' },
    results: {
      type: 'array',
      items: objectOf({
        id: { type: 'integer' },
        status: { enum: ['hasResults', 'empty', 'error'] },
        data: object,
        research: object,
      }),
    },
    hints: objectOf({ hasResults: strings, empty: strings, error: strings }),
    counts: object,
  }),
};

function readOperation(path: string, summary: string): object {
  const { schema = object, query } = pageReplies[path] ?? {};
  const name = /\{(\w+)\}/.exec(path)?.[1];
  const parameter = name ? { name, in: 'path', required: true, schema: string } : query && { ...query, in: 'query' };
  return {
    summary,
    ...(parameter && { parameters: [parameter] }),
    responses: { 200: { description: summary, content: { 'application/json': { schema } } } },
  };
}

function callOperation(tool: Tool): object {
  const queries = { type: 'array', minItems: 1, maxItems: MAX_QUERIES, items: reference(tool.name) };
  const text = { 'text/plain': { schema: { type: 'string' } } };
  const body = {
    schema: { anyOf: [objectOf({ queries }), reference(tool.name)] },
    example: { queries: [tool.example] },
  };
  return {
    operationId: tool.name,
    summary: tool.description,
    parameters: [{ name: 'format', in: 'query', schema: { type: 'string', enum: ['json', 'text'] } }],
    requestBody: { required: true, content: { 'application/json': body } },
    responses: {
      200: {
        description: 'At least one query was answered, perhaps with nothing found.',
        content: { 'application/json': { schema: { anyOf: Object.keys(replySchemas).map(reference) } }, ...text },
      },
      default: {
        description: 'Every query failed, or the request was refused. The message says how to mend it.',
        content: { 'application/json': { schema: object }, ...text },
      },
    },
  };
}

function toolApiOperation(tool: Tool): object {
  const schema = inputSchemaOf(tool);
  const format = {
    type: 'string',
    enum: Object.keys(OUTPUT_FORMATS),
    description: 'The half that is held to max_tokens.',
  };
  const body = {
    schema: { ...schema, properties: { ...schema.properties, output_format: format } },
    example: tool.example,
  };
  return {
    operationId: `api_${tool.name}`,
    summary: tool.description,
    requestBody: { required: true, content: { 'application/json': body } },
    responses: {
      200: {
        description: 'The answer, or in `obj.error` how to mend the call.',
        content: { 'application/json': { schema: objectOf({ obj: object, rendered: { type: 'string' } }) } },
      },
      default: { description: 'Any other failure.', content: { 'application/problem+json': { schema: object } } },
    },
  };
}

export function openApiDocument(port: number): object {
  return {
    openapi: '3.1.0',
    info: { title: 'code-research', version: packageVersion },
    servers: [{ url: `http://localhost:${port}` }],
    paths: Object.fromEntries([
      ...Object.entries(readRoutes).map(([path, summary]) => [path, { get: readOperation(path, summary) }]),
      ['/sign-in', { post: signInOperation }],
      ...allTools.map((tool) => [`/tools/call/${tool.name}`, { post: callOperation(tool) }]),
      ...toolsets['tool-api'].map((tool) => [`/api/tools/${tool.name}`, { post: toolApiOperation(tool) }]),
    ]),
    components: {
      schemas: { ...replySchemas, ...Object.fromEntries(allTools.map((tool) => [tool.name, inputSchemaOf(tool)])) },
    },
  };
}
