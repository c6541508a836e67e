import type { z } from 'zod';

/** A validated query with changes, less the fields that are at their default, so that a hint stays short. */
export function nextQuery(schema: z.ZodObject, input: object, changes: object = {}): Record<string, unknown> {
  const fields = Object.entries({ ...input, ...changes });
  return Object.fromEntries(
    fields.filter(([name, value]) => value !== (schema.shape[name] as z.ZodType).safeParse(undefined).data),
  );
}
