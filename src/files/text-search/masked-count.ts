// A count over masked text. Ripgrep reads the files themselves, and those that hold secrets are counted again in copies.
import { sumOf } from '../../platform/collections.js';
import type { CallContext } from '../../platform/call-context.js';
import { Pace } from '../../platform/pace.js';
import type { FilePaths } from '../reading/written-text.js';
import { type FileKnowledge, unreadBytesOf, verdictOn } from '../secret-holders.js';
import { countWritten, type FileCount } from './count.js';
import { byDrive, type Ground } from './drives.js';
import { FILLER, maskedCopyOf } from './masked-copies.js';
import type { TextPattern } from './query.js';
import { type RequiredWords, requiredWordsOf } from './required-words.js';
import { Scope } from './scope.js';

/** Up to this, files are read for secrets outright, once. Past it, ripgrep first tells which of them could match. */
const MAX_READ_OUTRIGHT = { files: 300, bytes: 4_000_000 };
/** Past this, a walk is quicker than naming the files. */
const MAX_NAMED_FILES = 500;
/** A class, an assertion or a flag: with none of them, a regular expression matches only what it spells. */
const WILDCARD = /[.[]|\\[\w<>]|\(\?/;

export interface Masking {
  ground: Ground;
  pattern: TextPattern;
  knows?: FileKnowledge;
  /** For a ground that is not a root. */
  pathInRoot?(path: string): string;
}

type Count = (paths: string[] | undefined, context: CallContext) => Promise<FileCount[]>;

export const skipsBinary = ({ encoding, binaryFiles = 'without-match' }: TextPattern): boolean =>
  !encoding && binaryFiles === 'without-match';

export const encodingToRead = (pattern: TextPattern): string | undefined =>
  skipsBinary(pattern) ? undefined : (pattern.encoding ?? 'utf-8');

const isInverted = ({ switches = [] }: TextPattern): boolean => switches.includes('--invert-match');

const fileAt = ({ ground, pathInRoot }: Masking, path: string): FilePaths => ({
  absolutePath: ground.absolutePathOf(path),
  relativePath: pathInRoot?.(path) ?? path,
});

/** Whether a file could match once it is masked, though it does not as it is written. */
function canMatchMask(query: TextPattern): boolean {
  const { pattern, syntax, switches = [] } = query;
  if (isInverted(query) || switches.includes('--word-regexp') || pattern.includes(FILLER)) return true;
  return syntax === 'pcre2' || (syntax !== 'literal' && WILDCARD.test(pattern.replace(/\\[^\w<>]/g, '')));
}

/** A pattern for the words that any match spells. They are not masked, so it finds them in the file as it is written. */
function loosened(query: TextPattern): TextPattern {
  const { pattern, syntax, multiline, encoding, binaryFiles, letterCase = 'sensitive' } = query;
  const regexOf = (required: RequiredWords): string =>
    required
      .map((part) => (typeof part === 'string' ? part : `(?:${part.map(regexOf).join('|')})`))
      .join(multiline ? '(?s-u:.*)' : '(?-u:.*)');
  const regex = isInverted(query) ? '' : regexOf(requiredWordsOf(pattern, syntax === 'literal'));
  const keepsCase = letterCase === 'sensitive' && !pattern.includes('(?');
  const switches = ['--max-count=1'];
  return {
    pattern: regex,
    letterCase: keepsCase ? 'sensitive' : 'insensitive',
    multiline,
    encoding,
    binaryFiles,
    switches,
  };
}

/** The files that may hold secrets and could match once masked. */
async function suspectsOf(masking: Masking, paths: string[] | undefined, context: CallContext): Promise<string[]> {
  const { ground, pattern, knows } = masking;
  const isUnsure = (path: string): boolean => {
    const known = knows?.(path);
    return !known || (known === 'binary' && !skipsBinary(pattern));
  };
  const isListed = ground instanceof Scope && knows && !ground.filter.type && !ground.filter.noIgnore;
  const unsure =
    paths?.filter(isUnsure) ??
    (isListed
      ? ground.listing.files(ground.folder).flatMap(({ path }) => (isUnsure(path) && ground.holds(path) ? path : []))
      : undefined);
  if (unsure && unsure.length <= MAX_READ_OUTRIGHT.files) {
    const bytes = sumOf(unsure, (path) => unreadBytesOf(fileAt(masking, path), encodingToRead(pattern)));
    if (bytes <= MAX_READ_OUTRIGHT.bytes) return unsure;
  }
  const named = paths || (unsure && unsure.length <= MAX_NAMED_FILES) ? unsure : undefined;
  return (await countWritten(ground, loosened(pattern), named, context)).map(({ path }) => path);
}

/** The copy of each file that holds secrets, by the file's path. */
async function copiesOf(masking: Masking, paths: Set<string>, context: CallContext): Promise<Map<string, string>> {
  const copies = new Map<string, string>();
  const encoding = encodingToRead(masking.pattern);
  const pace = new Pace(context.signal);
  for (const path of paths) {
    if (masking.knows?.(path) === 'clean') continue;
    const file = fileAt(masking, path);
    const verdict = await verdictOn(file, context.signal, encoding);
    if (verdict.maskedSize !== undefined) copies.set(path, await maskedCopyOf(file, verdict, context, encoding));
    if (pace.isDue) await pace.rest();
  }
  return copies;
}

async function countCopies(
  copies: Map<string, string>,
  pattern: TextPattern,
  context: CallContext,
): Promise<FileCount[]> {
  const counts: FileCount[] = [];
  for (const { ground, files } of byDrive(copies, ([, copy]) => copy)) {
    const found = await countWritten(ground, { ...pattern, encoding: undefined }, [...files.keys()], context);
    for (const { path: printed, count } of found) {
      const [path, copy] = files.get(printed)!;
      counts.push({ path, count, copy, encoding: 'utf-8' });
    }
  }
  return counts;
}

/** What `count` would find in the given files, or in a walk, if every secret were masked on the disk. */
export async function countMasked(
  masking: Masking,
  paths: string[] | undefined,
  context: CallContext,
  count: Count,
): Promise<FileCount[]> {
  const isLoose = canMatchMask(masking.pattern);
  const warnings: string[] = [];
  const [written, suspects] = await Promise.all([
    count(paths, { ...context, warn: (message) => void warnings.push(message) }),
    isLoose ? suspectsOf(masking, paths, context) : [],
  ]);
  const copies = await copiesOf(masking, new Set([...written.map(({ path }) => path), ...suspects]), context);
  let plain = written.filter(({ path }) => !copies.has(path));
  if (isLoose && warnings.length > 0 && copies.size > 0) {
    // That PCRE2 gave up on a file would tell of its secrets too.
    const rest = new Set([...plain.map(({ path }) => path), ...suspects.filter((path) => !copies.has(path))]);
    plain = await count([...rest], context);
  } else for (const message of warnings) context.warn(message);
  return plain.concat(await countCopies(copies, masking.pattern, context));
}

/** Counts matches in the masked text of the given files, or of all that ripgrep's walk finds. */
export function countIn(
  ground: Ground,
  pattern: TextPattern,
  paths: string[] | undefined,
  context: CallContext,
): Promise<FileCount[]> {
  return countMasked({ ground, pattern }, paths, context, (some, own) => countWritten(ground, pattern, some, own));
}
