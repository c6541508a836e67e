import type { z } from 'zod';
import { maskSecrets } from '../files/secrets.js';
import { ToolError } from '../platform/errors.js';
import { formatHint, type Tool } from './define-tool.js';
import { fieldMeantBy, mayChangeAnswer, plainName } from './field-names.js';
import { type FieldSchema, inputSchemaOf } from './input-schema.js';

export const RESEARCH_FIELDS = ['mainResearchGoal', 'researchGoal', 'reasoning'] as const;

// Sent by some clients with every call, and no mistake of the caller's.
const SILENT_FIELDS = new Set([...RESEARCH_FIELDS, 'id', 'sessionId', 'action', 'chatInput', 'toolCallId']);

/** Room to name every repository of a large workspace. */
const MAX_LIST_ITEMS = 5000;
const MAX_FIELDS = 200;
const MAX_RESEARCH_CHARS = 2000;
/** Fields that hold one name or path, which a model may set in backticks as it would in prose. */
const NAME_FIELD = /^(symbol_?name|file_path|paths?|uri|identifiers?)$/i;

export interface ValidQuery {
  input: Record<string, unknown>;
  maxTokens?: number;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Mends what can be mended, telling `warn` of each change of meaning, then validates. */
export function readQuery(tool: Tool, query: unknown, warn: (message: string) => void): ValidQuery {
  if (!isRecord(query)) throw invalidQuery(tool, 'A query must be a JSON object');
  if (Object.keys(query).length > MAX_FIELDS) throw invalidQuery(tool, `A query holds at most ${MAX_FIELDS} fields`);
  const { properties } = inputSchemaOf(tool);
  const fields: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(ownFields(tool, query, warn))) {
    if (value !== undefined) fields[name] = coerce(name, value, properties[name]!, warn);
  }
  const { max_tokens: maxTokens, ...rest } = fields;
  if (maxTokens !== undefined && typeof maxTokens !== 'number')
    throw invalidQuery(tool, 'max_tokens: expected a number');
  const parsed = tool.input.safeParse(rest, { error: (issue) => (issue.input === undefined ? 'required' : undefined) });
  if (!parsed.success) throw invalidQuery(tool, parsed.error.issues.slice(0, 5).map(describeIssue).join('; '));
  return { input: parsed.data, maxTokens };
}

/** The query under the tool's own names. */
function ownFields(
  tool: Tool,
  query: Record<string, unknown>,
  warn: (message: string) => void,
): Record<string, unknown> {
  const given: Record<string, unknown> = {};
  const unknown = new Map<string, unknown>();
  for (const [key, value] of Object.entries(query)) {
    if (value === null || value === undefined) continue;
    const name = fieldMeantBy(tool, key);
    if (name === key || (name && (query[name] ?? given[name]) === undefined)) given[name] = value;
    else if (!SILENT_FIELDS.has(key) && !(name && isSameAs(name, key, value))) unknown.set(key, value);
  }
  function isSameAs(name: string, key: string, value: unknown): boolean {
    return Object.hasOwn(tool.aliases ?? {}, key) || value === (query[name] ?? given[name]);
  }
  function take(...names: string[]): unknown {
    const [key = '', value] = [...unknown].find(([each]) => names.includes(plainName(each))) ?? [];
    unknown.delete(key);
    return value;
  }
  tool.mend?.({ given, take });
  // With nothing else to go by, a tool would answer about its default subject.
  const isAllUnknown = Object.entries(given).every(([name, value]) => name === 'max_tokens' || value === undefined);
  for (const [key, value] of unknown) {
    const quoted = JSON.stringify(key.slice(0, 60));
    if (!tool.ignoresUnknownFields && value && (isAllUnknown || mayChangeAnswer(tool, key))) {
      const names = Object.keys(tool.input.shape).join(', ');
      throw new ToolError('invalid', `${tool.name} cannot take ${quoted}. Its fields are ${names}.`);
    }
    warn(`Ignored ${quoted}: ${tool.name} has no such field.`);
  }
  return given;
}

function describeIssue({ path, message }: z.core.$ZodIssue): string {
  const problem = message.replace(/^Invalid (input|option): /, '').replace(/\.$/, '');
  return path.length > 0 ? `${path.join('.')}: ${problem}` : problem;
}

function invalidQuery(tool: Tool, problem: string): ToolError {
  const example = formatHint({ text: 'A call that works', tool: tool.name, query: tool.example });
  return new ToolError('invalid', `${problem}. ${example}`);
}

function coerce(name: string, value: unknown, schema: FieldSchema, warn: (message: string) => void): unknown {
  switch (schema.type) {
    case 'integer':
    case 'number': {
      const number = typeof value === 'string' && value.trim() ? Number(value) : value;
      if (typeof number !== 'number' || !Number.isFinite(number)) return value;
      const whole = schema.type === 'integer' ? Math.trunc(number) : number;
      const { minimum = Number.MIN_SAFE_INTEGER, maximum = Number.MAX_SAFE_INTEGER } = schema;
      const clamped = Math.min(Math.max(whole, minimum), maximum);
      if (clamped !== number) warn(`${name} ${number} is out of range; used ${clamped}.`);
      return clamped;
    }
    case 'boolean':
      return typeof value === 'string' && /^(true|false)$/i.test(value) ? value.toLowerCase() === 'true' : value;
    case 'string':
      if (typeof value !== 'string') return typeof value === 'number' ? String(value) : value;
      // Half an emoji, left where a client cut a string, cannot be put in an address.
      return (NAME_FIELD.test(name) ? value.replace(/^`([^`]+)`$/, '$1') : value).replace(/\p{Surrogate}/gu, '\ufffd');
    case 'array': {
      const items = listOf(value).filter((item) => typeof item !== 'string' || item.trim());
      if (items.length > MAX_LIST_ITEMS) {
        throw new ToolError('too_large', `${name}: give at most ${MAX_LIST_ITEMS} items, not ${items.length}.`);
      }
      return items.map((item) => coerce(name, item, schema.items ?? {}, warn));
    }
    default:
      return value;
  }
}

/** Some clients send a list or an object as its JSON text. */
export function unstringified(value: unknown): unknown {
  try {
    return typeof value === 'string' ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

function listOf(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  if (typeof value !== 'string') return [value];
  const parsed = unstringified(value);
  if (Array.isArray(parsed)) return parsed;
  // An identifier may end in a parameter list.
  if (value.includes('::')) return [value];
  // A comma inside a glob's braces, as in *.{ts,js}, separates nothing.
  return value.match(/(?:\{[^{}]*\}|[^,])+/g)?.map((item) => item.trim()) ?? [];
}

/** What a query says of its purpose, masked. */
export function researchOf(query: unknown): Record<string, string> {
  const research: Record<string, string> = {};
  for (const field of RESEARCH_FIELDS) {
    const value = isRecord(query) ? query[field] : undefined;
    if (typeof value === 'string') research[field] = maskSecrets(value).slice(0, MAX_RESEARCH_CHARS);
  }
  return research;
}
