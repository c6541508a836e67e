import { z } from 'zod';
import type { Found, Match } from '../../features/pattern/find-pattern.js';
import { languagesMeantBy } from '../../features/pattern/languages.js';
import { formatIdentifier } from '../../files/identifiers.js';
import type { Location } from '../../files/location.js';
import { lineWindow } from '../../files/numbered-source.js';
import { languageOf } from '../../languages/all.js';
import type { Snapshot } from '../../model/snapshot.js';
import type { CallContext } from '../../platform/call-context.js';
import { groupBy, sumOf } from '../../platform/collections.js';
import { counted, someOf } from '../../platform/wording.js';
import { defineTool, type Hint } from '../../registry/define-tool.js';
import { Sizes } from '../../registry/sizes.js';
import { warnOfGaps } from '../../snapshot/gap-search.js';
import { snapshotOf } from '../../snapshot/indexes.js';
import { isClusterPattern } from '../../cluster/names.js';
import { selectSources } from '../../sources/data-sources.js';
import { locate } from '../../sources/locate.js';
import { WORKSPACE_PREFIX } from '../../sources/stored-sources.js';

const MAX_SECONDS = 60;
const ENOUGH_MATCHES = 100_000;
const MATCH_CHARS = 160;

const input = z.object({
  pattern: z
    .string()
    .trim()
    .min(1)
    .max(2000)
    .describe('Code in ast-grep syntax: $NAME stands for one node and $$$ for any number, as in fetch($URL, $$$).'),
  language: z.string().optional().describe('Such as python or ts. Default: each in which the pattern parses.'),
  path: z.string().optional().describe('A folder, file, source or workspace:name. Default: the project.'),
  offset: z.int().min(0).default(0).describe('How many matches to skip.'),
  max_results: z.int().min(1).max(100_000).optional().describe('The most matches to show. Default: all that fit.'),
  seconds: z.number().min(0.001).max(MAX_SECONDS).default(20).describe('When to stop and give what has been found.'),
});

type Input = z.output<typeof input>;

interface Data {
  matches: Match[];
  total: number;
  filesWithMatches: number;
  /** The files in `languages`, most of which the index rules out unread. */
  files: number;
  languages: string[];
  /** The kinds of syntax node that the pattern was read as. */
  readAs: string[];
  /** Files that there was no time or room for, so that `total` may be too low. */
  unreached: number;
}

const oneLine = ({ text, path }: Match): string =>
  lineWindow(text.replace(/\s*\n\s*/g, ' '), { width: MATCH_CHARS, path });

function warnOfUnsearched(index: Snapshot, under: string, found: Found, context: CallContext): Promise<unknown> {
  const isNone = found.matches.length === 0;
  const words = [...found.shapes.values()].flatMap(({ names }) => names).filter((name) => /^[\p{L}_]\w*$/u.test(name));
  const isKnown = (path: string): boolean => {
    const language = languageOf(path);
    if (language && !found.shapes.has(language)) return true;
    return !isNone && index.file(path)?.problem?.kind === 'partial';
  };
  const names = words.sort((a, b) => b.length - a.length).slice(0, 1);
  return warnOfGaps(index, { names, isNone, under, isKnown }, context);
}

async function search(locations: Location[], query: Input, context: CallContext): Promise<Found[]> {
  const languages = query.language ? languagesMeantBy(query.language) : undefined;
  const { findPattern } = await import('../../features/pattern/find-pattern.js');
  const indexes = await Promise.all(locations.map((location) => snapshotOf(location, context)));
  const deadline = AbortSignal.timeout(Math.ceil(query.seconds * 1000));
  const results: Found[] = [];
  for (const [at, { root, relativePath: under }] of locations.entries()) {
    const enoughMatches = ENOUGH_MATCHES - sumOf(results, ({ matches }) => matches.length);
    const found = await findPattern(
      indexes[at]!,
      { pattern: query.pattern, languages, under, deadline, enoughMatches },
      context,
    );
    await warnOfUnsearched(indexes[at]!, under, found, context);
    if (locations.length > 1) for (const match of found.matches) match.path = formatIdentifier(root, match.path);
    results.push(found);
  }
  return results;
}

function render(data: Data, { offset }: Input): string {
  const { matches, total, unreached } = data;
  const where = `${counted(data.files, 'file')} (${data.languages.join(', ')})`;
  if (data.files === 0) return 'Unknown: no indexed file here is in a language that the pattern could be matched in.';
  if (total === 0 && unreached > 0) return 'Unknown: no match was found before the time ran out.';
  if (total === 0) return `No match in ${where}. The pattern was read as: ${data.readAs.join(', ')}.`;
  const range = matches.length > 0 ? `showing ${offset + 1}-${offset + matches.length}` : `none past ${offset}`;
  const count = `${unreached > 0 ? 'At least ' : ''}${counted(total, 'match', 'matches')}`;
  return [
    `${count} in ${counted(data.filesWithMatches, 'file')}${matches.length < total ? `; ${range}` : ''}`,
    ...[...groupBy(matches, ({ path }) => path)].flatMap(([path, own]) => [
      path,
      ...own.map(({ line, symbol, text }, at) =>
        symbol && symbol !== own[at - 1]?.symbol ? `${line} in ${symbol}: ${text}` : `${line}: ${text}`,
      ),
    ]),
  ].join('\n');
}

function hints({ matches, total, unreached }: Data, { pattern, language, path, offset, seconds }: Input): Hint[] {
  const next = offset + matches.length;
  const left = `with ${counted(unreached, 'file')} unsearched`;
  const stopped =
    total >= ENOUGH_MATCHES
      ? `Stopped past ${ENOUGH_MATCHES} matches ${left}. Narrow path, or put a literal name in the pattern.`
      : `Stopped after ${seconds} s ${left}. Narrow path, put a literal name in the pattern, or raise seconds (at most ${MAX_SECONDS}).`;
  return [
    ...(unreached > 0 ? [stopped] : []),
    ...(next < total ? [{ text: 'More', tool: 'find_pattern', query: { pattern, language, path, offset: next } }] : []),
  ];
}

export const findPatternTool = defineTool({
  name: 'find_pattern',
  description:
    'Find code by its shape, whatever its spacing, and never in comments or strings. Each match names its function.',
  input,
  aliases: { lang: 'language' },
  example: { pattern: 'new Cart($$$)', language: 'typescript' },
  timeoutMs: 2 * MAX_SECONDS * 1000,
  async run(query, context): Promise<Sizes<Data>> {
    const { path, offset, max_results = Infinity } = query;
    const isWorkspace = path?.startsWith(WORKSPACE_PREFIX) || isClusterPattern(path);
    const locations = isWorkspace ? await selectSources([path!], context) : [await locate(path, context)];
    const results = await search(locations, query, context);
    const all = results.flatMap(({ matches }) => matches);
    const shapes = results.flatMap(({ shapes }) => [...shapes]);
    const unparsed = [...new Set(results.flatMap(({ unparsed }) => unparsed))];
    if (all.length === 0 && unparsed.length > 0)
      context.warn(`Not searched, since the pattern does not parse there: ${someOf(unparsed, 8)}.`);
    const summary = {
      total: all.length,
      filesWithMatches: new Set(all.map((match) => match.path)).size,
      files: sumOf(results, ({ files }) => files),
      languages: [...new Set(shapes.map(([language]) => language))],
      readAs: [...new Set(shapes.map(([, { matcher }]) => matcher.selector))],
      unreached: sumOf(results, ({ unreached }) => unreached),
    };
    // No match takes fewer than four characters.
    const page = all
      .slice(offset, offset + Math.min(max_results, context.maxChars / 4))
      .map((match) => ({ ...match, text: oneLine(match) }));
    return new Sizes(Math.max(1, page.length), (size) => ({ matches: page.slice(0, size), ...summary }));
  },
  isEmpty: ({ total }) => total === 0,
  render,
  hints,
});
