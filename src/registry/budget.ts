export const CHARS_PER_TOKEN = 4;
export const MIN_TOKENS = 50;
export const MAX_TOKENS = 20_000;

// A path or a name: useless when cut.
const SHORT_TEXT_CHARS = 200;

/** The longest start of `text` within `limit`, ending at a line break where that keeps most of it. */
export function cutText(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const lineEnd = text.lastIndexOf('\n', limit);
  const end = lineEnd > limit / 2 ? lineEnd : Math.max(0, limit);
  return text.slice(0, end).replace(/[\ud800-\udbff]$/, '');
}

const sizeOf = (value: unknown): number => JSON.stringify(value)?.length ?? 0;

/** Shrinks JSON data to about `limit` characters. Lists lose their tail; the shape and small fields stay. */
export function cutData(value: unknown, limit: number): unknown {
  if (sizeOf(value) <= limit) return value;
  if (typeof value === 'string') return cutString(value, limit);
  if (Array.isArray(value)) return cutList(value, limit);
  return typeof value === 'object' && value !== null ? cutRecord(value, limit) : value;
}

function cutString(text: string, limit: number): string {
  let cut = cutText(text, limit);
  // Escapes make a string longer in JSON than it is.
  while (cut && sizeOf(cut) > limit) cut = cutText(cut, Math.floor((cut.length * limit) / sizeOf(cut)) - 1);
  return cut;
}

function cutList(items: unknown[], limit: number): unknown[] {
  const kept: unknown[] = [];
  let room = limit - 2;
  for (const item of items) {
    const size = sizeOf(item) + 1;
    if (size > room) {
      const first = kept.length === 0 ? cutData(item, room) : undefined;
      return first && sizeOf(first) <= room ? [first] : kept;
    }
    kept.push(item);
    room -= size;
  }
  return kept;
}

/** Fields take their room smallest first, so totals and paths survive and the bulky ones share what is left. */
function cutRecord(record: object, limit: number): object {
  const fields = Object.entries(record).sort(([, a], [, b]) => sizeOf(a) - sizeOf(b));
  const cut: Record<string, unknown> = { ...record };
  let room = limit - fields.reduce((sum, [key]) => sum + key.length + 4, 1);
  fields.forEach(([key, field], position) => {
    const isShortText = typeof field === 'string' && sizeOf(field) <= Math.min(SHORT_TEXT_CHARS, room / 2);
    cut[key] = isShortText ? field : cutData(field, Math.floor(room / (fields.length - position)));
    room -= sizeOf(cut[key]);
  });
  return cut;
}
