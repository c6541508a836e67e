// Finds lines of a file on disk in the last commit, where a walk through the history starts.
import { filteredAmong } from '../../files/git.js';
import { listingOf } from '../../files/listing/listings.js';
import { decodeText, splitLines } from '../../files/text.js';
import { readContent } from '../../store/file-content.js';
import { isRemark, wholePattern } from '../versions/likeness.js';
import { diffLines } from '../versions/line-diff.js';
import { symbolsOfVersion } from '../versions/parser.js';
import type { Repository } from './repository.js';
import type { Span, Trail } from './trail.js';

export interface Lines extends Span {
  /** From the repository's top. */
  path: string;
  /** Of the symbol that they are, without its type's. */
  name?: string;
}

/** Lines as a commit has them. */
export interface Anchor extends Lines {
  commit: string;
  /** The line that declares the symbol. */
  heading?: string;
}

interface Start extends Pick<Trail, 'uncommitted'> {
  anchor?: Anchor;
  /** Whether git holds something else than the file's lines. */
  isOpaque?: boolean;
}

export function headingIn(lines: string[], name: string): string | undefined {
  const pattern = wholePattern(name);
  const holding = lines.filter((line) => pattern.test(line));
  return holding.find((line) => !isRemark(line)) ?? holding[0];
}

/** `absolutePath` is the file that `lines` are of. */
export async function anchorAtHead(repository: Repository, lines: Lines, absolutePath: string): Promise<Start> {
  const { git, head, location, context } = repository;
  const committed = async (path: string | undefined): Promise<{ path: string; bytes: Buffer } | undefined> => {
    const outcome = path === undefined ? undefined : await git.attempt(['cat-file', 'blob', `${head}:${path}`]);
    return outcome?.isOk ? { path: path!, bytes: outcome.output } : undefined;
  };
  const [own, filtered] = await Promise.all([committed(lines.path), filteredAmong(git, [lines.path])]);
  const { path, bytes } = own ?? (await committed(await repository.formerPath(lines.path))) ?? {};
  if (!path || !bytes) return { uncommitted: 'new' };
  const text = decodeText(bytes, true);
  // git knows no line that ends in CR alone.
  if (text === undefined || filtered.size > 0 || (text.includes('\n') && !bytes.includes('\n')))
    return { isOpaque: true };
  const onDisk = readContent(absolutePath)?.bytes;
  const [before, after] = [splitLines(text), splitLines((onDisk && decodeText(onDisk, true)) ?? '')];
  const within = (all: string[], span: Span | undefined): string[] =>
    span ? all.slice(span.startLine - 1, span.endLine) : [];
  const isEdited = (span: Span | undefined): boolean =>
    within(before, span).join('\n') !== within(after, lines).join('\n');
  let span = spanBefore(before, after, lines);
  if (lines.name && isEdited(span)) {
    // A diff tells poorly where an edited or moved symbol was.
    const distance = ({ leadLine }: { leadLine: number }): number => Math.abs(leadLine - (span ?? lines).startLine);
    const symbols = await symbolsOfVersion(await listingOf(location, context), path, text, context);
    const others = new Set(after.filter((_, at) => at + 1 < lines.startLine || at + 1 > lines.endLine));
    const [found] = symbols
      .filter(({ name, nameLine }) => name === lines.name && (span || !others.has(before[nameLine - 1]!)))
      .sort((a, b) => distance(a) - distance(b));
    if (found) span = { startLine: found.leadLine, endLine: found.endLine };
  }
  if (!span) return { uncommitted: 'new' };
  const heading = lines.name && headingIn(within(before, span), lines.name);
  return {
    anchor: { commit: head, path, ...span, ...(heading && { name: lines.name, heading }) },
    uncommitted: isEdited(span) ? 'changed' : undefined,
  };
}

/** The old lines that some new ones are, or replace. */
function spanBefore(before: string[], after: string[], { startLine, endLine }: Span): Span | undefined {
  const all = diffLines(before, after);
  const at = (line: number): number => all.findIndex(({ sign, newLine }) => sign !== '-' && newLine === line);
  let from = at(startLine);
  // Lines that were deleted just above count only if they were replaced.
  if (all[from]?.sign === '+') while (all[from - 1]?.sign === '-') from--;
  const old = all.slice(from, at(endLine) + 1).filter(({ sign }) => sign !== '+');
  return old.some(({ text }) => text.trim()) ? { startLine: old[0]!.oldLine, endLine: old.at(-1)!.oldLine } : undefined;
}
