import { z } from 'zod';
import { MAX_TOKENS, MIN_TOKENS } from './budget.js';
import type { Tool } from './define-tool.js';

export interface FieldSchema {
  type?: string;
  description?: string;
  default?: unknown;
  enum?: unknown[];
  minimum?: number;
  maximum?: number;
  items?: FieldSchema;
  properties?: Record<string, FieldSchema>;
  required?: string[];
}

export interface InputSchema extends FieldSchema {
  type: 'object';
  properties: Record<string, FieldSchema>;
}

const maxTokensField: FieldSchema = {
  type: 'integer',
  minimum: MIN_TOKENS,
  maximum: MAX_TOKENS,
  description: 'Reply size limit.',
};

const schemas = new WeakMap<Tool, InputSchema>();

/** One query's JSON Schema, in the plain subset that every MCP client accepts. */
export function inputSchemaOf(tool: Tool): InputSchema {
  let schema = schemas.get(tool);
  if (!schema) {
    const { properties, required } = z.toJSONSchema(tool.input, {
      io: 'input',
      target: 'draft-7',
      override: ({ jsonSchema }) => {
        if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
        if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
        // llama.cpp builds a grammar from these, and fails on an unanchored pattern or a long repetition.
        for (const keyword of ['pattern', 'allOf', 'maxLength', 'maxItems'] as const) delete jsonSchema[keyword];
      },
    }) as InputSchema;
    const max_tokens = tool.defaultTokens ? { ...maxTokensField, default: tool.defaultTokens } : maxTokensField;
    schema = { type: 'object', properties: { ...properties, max_tokens }, ...(required && { required }) };
    schemas.set(tool, schema);
  }
  return schema;
}
