import { maskSecrets } from '../files/secrets.js';

/** Masks every string in JSON data, judging each as text of the file that the nearest `path` or `uri` names. */
export function redact<T>(value: T, file?: string): T {
  if (typeof value === 'string') return maskSecrets(value, file) as T;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item: unknown) => redact(item, file)) as T;
  const record = value as Record<string, unknown>;
  const named = record.path ?? record.uri;
  const masked: Record<string, unknown> = { ...record };
  for (const key of Object.keys(record)) masked[key] = redact(record[key], typeof named === 'string' ? named : file);
  return masked as T;
}
