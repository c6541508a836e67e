import { z } from 'zod';

// Optional fields, of which these tools have dozens.

export const flag = (description: string): z.ZodOptional<z.ZodBoolean> => z.boolean().optional().describe(description);

export const text = (description: string): z.ZodOptional<z.ZodString> =>
  z.string().max(10_000).optional().describe(description);

export const list = (description: string): z.ZodOptional<z.ZodArray<z.ZodString>> =>
  z.array(z.string()).optional().describe(description);

export const count = (min: number, max: number, description: string): z.ZodOptional<z.ZodInt> =>
  z.int().min(min).max(max).optional().describe(description);
