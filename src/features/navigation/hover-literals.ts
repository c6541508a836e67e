// A constant's type is its value, and a type travels. A hover may repeat a value from wherever on this machine a
// repository cares to point, or a secret of a library, whose files a server reads unmasked.
import { join } from 'node:path';
import { searchWithIndex } from '../../snapshot/narrowing/indexed-search.js';
import { readSource, readWritten } from '../../lsp/source-lines.js';
import type { CallContext } from '../../platform/call-context.js';
import { topOf } from '../../sources/data-sources.js';
import { pathWithin, type Root } from '../../files/location.js';
import { holdsMark } from '../../files/secrets.js';

/** Quoted text, or a number long enough to be a code. */
const LITERAL = /"(?:[^"\\\n]|\\.)*"|(?<!\w)'(?:[^'\\\n]|\\.)*'|\b\d{4,}/g;
const MAX_SEARCHES = 12;
const MAX_FILES_A_SEARCH = 5;
const WITHHELD = '[REDACTED-VALUE]';

type Verdict = 'shown' | 'masked' | 'absent';

const valueOf = (literal: string): string => (/^\d/.test(literal) ? literal : literal.slice(1, -1));

/** What a reader of some files would see of a value. Each file is read once. */
function judgeOf(root: Root): (value: string, paths: string[]) => Verdict {
  const texts = new Map<string, { raw: string; masked: string }>();
  return (value, paths) => {
    for (const path of paths.filter((each) => !texts.has(each))) {
      const masked = readSource(path, root.path) ?? '';
      const isInRoot = pathWithin(root.path, path) !== undefined;
      texts.set(path, { raw: isInRoot ? masked : (readWritten(path) ?? ''), masked });
    }
    const holders = paths.map((path) => texts.get(path)!).filter(({ raw }) => raw.includes(value));
    if (holders.length === 0) return 'absent';
    return holders.some(({ masked }) => masked.includes(value)) ? 'shown' : 'masked';
  };
}

async function filesHolding(value: string, root: Root, context: CallContext): Promise<string[]> {
  const whole = topOf(root);
  const query = { pattern: value, syntax: 'literal' as const, hidden: true, switches: ['--max-count=1'] };
  const { files } = await searchWithIndex(whole, query, { ...context, warn: () => undefined });
  return files.slice(0, MAX_FILES_A_SEARCH).map(({ path }) => join(root.path, path));
}

/**
 * The hover, less each literal that is a masked secret, or that neither the files at `paths` nor an untrusted root
 * spell out. The caller must be free to read those files.
 */
export async function withoutHiddenLiterals(
  hover: string,
  paths: string[],
  root: Root,
  context: CallContext,
): Promise<string> {
  const judge = judgeOf(root);
  const hidden = new Set<string>();
  let searches = 0;
  for (const value of new Set(hover.match(LITERAL)?.map(valueOf))) {
    if (holdsMark(value)) continue;
    let verdict = judge(value, paths);
    if (verdict === 'absent' && searches++ < MAX_SEARCHES)
      verdict = judge(value, await filesHolding(value, root, context));
    if (verdict === 'masked' || (verdict === 'absent' && !root.trusted)) hidden.add(value);
  }
  if (hidden.size > 0) context.warn(`${WITHHELD} is a secret, or a value that an untrusted root does not spell out.`);
  return hover.replace(LITERAL, (literal) => (hidden.has(valueOf(literal)) ? WITHHELD : literal));
}
