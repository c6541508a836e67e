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

export const sizeOf = (value: unknown): number => JSON.stringify(value)?.length ?? 0;

const isShortText = (value: unknown): boolean => typeof value === 'string' && value.length <= SHORT_TEXT_CHARS;

/** Shrinks JSON data to about `limit` characters. Lists lose their tail; short text is kept whole or left out. */
export function cutData(record: object, limit: number): object {
  const cut = cutRecord(record, limit);
  // A list's item that cannot fit is left out whole. The top of the data cannot be, so it sheds its longest text.
  const texts = Object.keys(cut).filter((key) => isShortText(cut[key]));
  for (const key of texts.sort((a, b) => sizeOf(cut[b]) - sizeOf(cut[a]))) if (sizeOf(cut) > limit) delete cut[key];
  return cut;
}

function cutValue(value: unknown, limit: number): unknown {
  if (isShortText(value) || sizeOf(value) <= limit) return value;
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
      const first = kept.length === 0 ? cutValue(item, room) : undefined;
      return first && sizeOf(first) <= room ? [first] : kept;
    }
    kept.push(item);
    room -= size;
  }
  return kept;
}

/** Fields take their room smallest first, so totals and paths survive and the bulky ones share what is left. */
function cutRecord(record: object, limit: number): Record<string, unknown> {
  const rank = (field: unknown): number => (isShortText(field) ? 0 : sizeOf(field));
  const fields = Object.entries(record).sort(([, a], [, b]) => rank(a) - rank(b));
  const cut: Record<string, unknown> = { ...record };
  let room = limit - fields.reduce((sum, [key]) => sum + key.length + 4, 1);
  fields.forEach(([key, field], position) => {
    cut[key] = cutValue(field, Math.floor(room / (fields.length - position)));
    room -= sizeOf(cut[key]);
  });
  return cut;
}
