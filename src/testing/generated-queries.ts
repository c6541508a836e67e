// Queries for any tool, from its schema alone: valid ones, ones with a fault, and wild ones.
import fc from 'fast-check';
import type { Tool } from '../registry/define-tool.js';
import { type FieldSchema, inputSchemaOf } from '../registry/input-schema.js';

/** Values that mean something to the project under test, by a pattern for the names of the fields that take them. */
export type Vocabulary = [field: RegExp, values: unknown[]][];

// prettier-ignore
const FRAGMENTS = [
  '', ' ', '\0', '\n', '\r\n', '\t', '\ud800', '\ufeff', '\u202e', 'é', 'İ', '订', '😀', '.', '..', '/', '\\', '~', ':', '::',
  '*', '**/', '?', '[', ']', '[z-a]', '{', '}', '{a,b}', '(', ')', '(a+)+$', '(?<=', '\\1', '|', '^', '$', '$&', '!', '-', '--help',
  '"', "'", '`', '%', '%00', '#', '@', ',', ';', '=', '<', '>', '0', '-1', '1e999', 'a', 'A', 'a.', 'a ', 'a/', 'aB', 'file:',
  'github:', 'npm:', 'pypi:', '__proto__', 'constructor', 'toString', 'null',
];

const fragment = fc.constantFrom(...FRAGMENTS);
const repeated = fc
  .tuple(fragment, fc.constantFrom(3, 60, 250, 1900, 9000, 45_000, 400_000))
  .map(([text, length]) => text.repeat(length / (text.length || 1)));
const wildText = fc.oneof(
  { weight: 3, arbitrary: fc.array(fragment, { maxLength: 4 }).map((parts) => parts.join('')) },
  { weight: 2, arbitrary: repeated },
  fc.string({ unit: 'binary' }),
);
const wildNumber = fc.oneof(fc.constantFrom(0, -1, 0.5, 2 ** 31, 2 ** 53, 1e308, -1e308), fc.integer());
const longList = fc
  .tuple(fc.oneof(fragment, fc.constant('item')), fc.constantFrom(30, 1000, 30_000))
  .map(([text, length]) => Array.from({ length }, (_, position) => `${text}${position}`));
const wildValue = fc.oneof(wildText, wildNumber, longList, fc.jsonValue({ maxDepth: 2 }));

function valid(name: string, schema: FieldSchema, vocabulary: Vocabulary): fc.Arbitrary<unknown> {
  const { type, enum: choices, minimum = 0, maximum = 2 ** 53 - 1, items = {}, properties = {} } = schema;
  if (choices) return fc.constantFrom(...choices);
  if (type === 'boolean') return fc.boolean();
  if (type === 'integer' || type === 'number')
    return fc.constantFrom(minimum, minimum + 1, minimum + 2, maximum, Math.min(maximum, minimum + 200));
  if (type === 'array') return fc.array(valid(name, items, vocabulary), { maxLength: 3 });
  if (type === 'object') return fc.record(byField(properties, (...field) => valid(...field, vocabulary)));
  const known = vocabulary.flatMap(([field, values]) => (field.test(name) ? values : []));
  return known.length > 0 ? fc.constantFrom(...known) : fc.string();
}

/** Of the right type, so that it gets past validation and reaches the engine. */
function odd(name: string, schema: FieldSchema, vocabulary: Vocabulary): fc.Arbitrary<unknown> {
  const { type, items = {}, properties = {} } = schema;
  if (type === 'integer' || type === 'number') return wildNumber;
  if (type === 'array') return fc.oneof(fc.array(odd(name, items, vocabulary), { maxLength: 3 }), longList);
  if (type === 'object') return fc.record(byField(properties, (...field) => odd(...field, vocabulary)));
  const marred = fc
    .tuple(valid(name, schema, vocabulary).map(String), wildText, fc.nat())
    .map(([text, added, at]) => text.slice(0, at % (text.length + 1)) + added + text.slice(at % (text.length + 1)));
  return fc.oneof(wildText, marred);
}

function byField<T>(fields: Record<string, FieldSchema>, make: (name: string, schema: FieldSchema) => T) {
  return Object.fromEntries(Object.entries(fields).map(([name, schema]) => [name, make(name, schema)]));
}

/** The tool's example with some fields replaced by valid values, and up to two by odd or wild ones. */
export function queriesFor(tool: Tool, vocabulary: Vocabulary): fc.Arbitrary<object> {
  const fields = Object.entries(inputSchemaOf(tool).properties);
  const entryOf = ([name, schema]: [string, FieldSchema], make: typeof valid) =>
    fc.tuple(fc.constant(name), make(name, schema, vocabulary));
  const texts = fields.filter(([, { type, enum: choices }]) => !choices && type !== 'boolean');
  const sound = fc.oneof(...fields.map((field) => entryOf(field, valid)));
  const faulty = fc.oneof(
    { weight: 4, arbitrary: fc.oneof(...texts.map((field) => entryOf(field, odd))) },
    fc.tuple(fc.oneof(fc.constantFrom(...fields.map(([name]) => name)), wildText), wildValue),
  );
  return fc
    .tuple(fc.array(sound, { maxLength: 4 }), fc.array(faulty, { maxLength: 2 }))
    .map((changes) => ({ ...tool.example, ...Object.fromEntries(changes.flat()) }));
}

/** The tool's example with some fields replaced by valid values, most often those that the vocabulary knows. */
export function soundQueriesFor(tool: Tool, vocabulary: Vocabulary): fc.Arbitrary<object> {
  const fields = Object.entries(inputSchemaOf(tool).properties).filter(
    ([name, { type, enum: choices }]) =>
      choices || !['string', 'array'].includes(type ?? '') || vocabulary.some(([field]) => field.test(name)),
  );
  const entries = fields.map(([name, schema]) => ({
    weight: name in tool.example ? 8 : 1,
    arbitrary: fc.tuple(fc.constant(name), valid(name, schema, vocabulary)),
  }));
  if (entries.length === 0) return fc.constant(tool.example);
  return fc
    .array(fc.oneof(...entries), { maxLength: 4 })
    .map((changes) => ({ ...tool.example, ...Object.fromEntries(changes) }));
}
