import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Ajv } from 'ajv';
import type { Answer, Seen } from './local-server.js';

// The package's entry point loads every edition of the description: 400 MB.
const file = createRequire(import.meta.url).resolve('@octokit/openapi/generated/api.github.com.json');
const description = JSON.parse(readFileSync(file, 'utf8'));
const bodies = new Ajv({ strict: false, validateFormats: false });
const parameters = new Ajv({ strict: false, validateFormats: false, coerceTypes: true });

// GitHub documents these for the whole API, and so leaves them out of most operations.
const GENERAL_STATUSES = [301, 304, 401, 403, 404, 429, 500, 502, 503];

const resolved = new Map<string, unknown>();

/** Plain JSON Schema: references written out, and OpenAPI's `nullable` as a choice. */
function plain(node: any): any {
  if (Array.isArray(node)) return node.map(plain);
  if (typeof node !== 'object' || node === null) return node;
  if (typeof node.$ref === 'string') {
    const steps: string[] = node.$ref.split('/').slice(1);
    if (!resolved.has(node.$ref)) resolved.set(node.$ref, plain(steps.reduce((at, step) => at[step], description)));
    return resolved.get(node.$ref);
  }
  const { nullable, ...rest } = node;
  const schema = Object.fromEntries(Object.entries(rest).map(([key, value]) => [key, plain(value)]));
  return nullable ? { anyOf: [schema, { type: 'null' }] } : schema;
}

const schemaNamed = (name: string) => plain({ $ref: `#/components/schemas/${name}` });

function fill(schema: any, given: any): any {
  const choice = schema.anyOf ?? schema.oneOf ?? schema.allOf;
  if (given === null) return null;
  if (choice) return fill(choice[0], given);
  if (schema.type === 'array') return (given ?? []).map((item: unknown) => fill(schema.items, item));
  if (!schema.properties) {
    const blanks: Record<string, unknown> = { integer: 0, number: 0, boolean: false, object: {} };
    return (
      given ?? schema.enum?.[0] ?? blanks[schema.type] ?? (schema.format === 'date-time' ? '2024-05-01T00:00:00Z' : 'x')
    );
  }
  const names = new Set<string>([...(schema.required ?? []), ...Object.keys(given ?? {})]);
  return Object.fromEntries(
    [...names].map((name) => {
      if (!schema.properties[name]) throw new Error(`GitHub's "${schema.title}" has no field "${name}".`);
      return [name, fill(schema.properties[name], given?.[name])];
    }),
  );
}

/** An object of one of GitHub's schemas: the given fields, and blanks for the other required ones. */
export const sample = (schemaName: string, fields: object = {}): any => fill(schemaNamed(schemaName), fields);

/** Checks one GET operation's traffic against GitHub's published description. Each method lists the departures. */
export function operation(route: string) {
  const { parameters: declared, responses } = plain(description.paths[route].get);
  const inQuery = declared.filter((parameter: any) => parameter.in === 'query');
  const querySchema = {
    type: 'object',
    additionalProperties: false,
    properties: Object.fromEntries(inQuery.map(({ name, schema }: any) => [name, schema])),
    required: inQuery.filter(({ required }: any) => required).map(({ name }: any) => name),
  };
  return {
    checkRequest: ({ query }: Seen) =>
      parameters.validate(querySchema, { ...query }) ? [] : [parameters.errorsText()],
    checkAnswer({ status = 200, body }: Answer) {
      if (!responses[status] && !GENERAL_STATUSES.includes(status)) return [`status ${status} is not described`];
      if (body === undefined || typeof body === 'string' || body instanceof Uint8Array) return [];
      const schema = responses[status]?.content?.['application/json']?.schema ?? schemaNamed('basic-error');
      return bodies.validate(schema, body) ? [] : [bodies.errorsText()];
    },
  };
}
