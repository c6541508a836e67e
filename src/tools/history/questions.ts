// From a call's fields to the subject whose history is asked for.
import { isClusterTarget } from '../../cluster/names.js';
import { posix } from 'node:path';
import { gitHubHistory } from '../../features/history/github-history.js';
import { historyOf, type Page, type Subject } from '../../features/history/history.js';
import { splitIdentifier } from '../../files/identifiers.js';
import type { Location } from '../../files/location.js';
import { roleOfPath } from '../../files/roles.js';
import { splitLines } from '../../files/text.js';
import { ToolError } from '../../platform/errors.js';
import { joined, someOf } from '../../platform/wording.js';
import type { ToolContext } from '../../registry/define-tool.js';
import type { Sizes } from '../../registry/sizes.js';
import { searchWithIndex } from '../../snapshot/narrowing/indexed-search.js';
import { readParsed } from '../../snapshot/parse-file.js';
import { topOf } from '../../sources/data-sources.js';
import { identify } from '../../sources/identify.js';
import { locate } from '../../sources/locate.js';
import { parseRemoteTarget } from '../../sources/remote/spec.js';
import { nameParts } from '../../syntax/lookup.js';
import { unfold } from '../structure/unfold.js';
import type { HistoryInput } from './history.js';
import { type Asked, placeText, type Report, reportSizes } from './report.js';

/** The least room that a commit, and a hunk, can take. */
const CHARS = { commit: 110, hunk: 230 };
const MAX_COMMITS = 200;

interface Question extends Omit<Asked, 'offset'> {
  location: Location;
  subject: Subject;
}

function pageFor(maxChars: number, offset = 0): Page {
  const commits = Math.min(MAX_COMMITS, Math.ceil(maxChars / CHARS.commit));
  return { offset, commits, hunks: Math.ceil(maxChars / CHARS.hunk) };
}

export async function historyReport(input: HistoryInput, context: ToolContext): Promise<Sizes<Report>> {
  if (input.query && (input.symbol_name || input.start_line || input.end_line))
    throw new ToolError('invalid', 'Give query alone, or with file_path or path to narrow it.');
  if (input.query && /\0/.test(input.query)) throw new ToolError('invalid', 'A query cannot hold a NUL character.');
  const page = pageFor(context.maxChars, input.offset);
  if ([input.file_path, input.symbol_name, input.path].some((each) => isClusterTarget(each ?? ''))) {
    const advice = 'For its commits, give a checkout or github:owner/repo.';
    throw new ToolError('invalid', `The cluster holds one commit of a repository, and no history. ${advice}`);
  }
  const remote = [input.file_path, input.symbol_name, input.path].flatMap(
    (each) => parseRemoteTarget(each ?? '') ?? [],
  )[0];
  if (remote?.spec.kind === 'github') return fromGitHub(remote, input, page, context);
  if (remote) {
    const advice = 'For its commits, give its repository as github:owner/repo; packageSearch names it.';
    throw new ToolError('invalid', `A package is a download, which has no history. ${advice}`);
  }
  const { location, subject, ...asked } = await questionOf(input, context);
  const found = await historyOf(location, subject, page, context);
  const title = subject.query ? `${found.literal ? 'Adding or removing' : 'About'} ${asked.title}` : asked.title;
  return reportSizes(found, { ...asked, title, offset: page.offset }, context.maxChars);
}

async function questionOf(input: HistoryInput, context: ToolContext): Promise<Question> {
  const { symbol_name = '', file_path, path, query } = input;
  const identifier = identify(symbol_name, context);
  const name = identifier ? identifier.symbol : symbol_name || splitIdentifier(file_path ?? '')?.symbol;
  const base = path ? await locate(path, context) : undefined;
  const named = await locate(identifier ? symbol_name : file_path, context, base);
  // The caller's own folder does not narrow a question, as it does not for git.
  const location = (file_path ?? path ?? identifier) ? named : topOf(named.root);
  const place = location.relativePath || location.root.name;
  const { start_line = location.lines?.start, end_line = location.lines?.end } = input;
  if (query) return byQuery(location, query);
  if (name) return bySymbol(location, name, start_line, context);
  if (!start_line && !end_line) return { location, subject: {}, title: place, topic: '' };
  if (location.isFolder) throw new ToolError('invalid', 'start_line and end_line need a file as file_path.');
  const { text } = await readParsed(location, context);
  if (text === undefined)
    throw new ToolError('invalid', `${place} is binary or too large to follow by line. Leave the lines out.`);
  const count = splitLines(text).length;
  const startLine = start_line ?? 1;
  const endLine = Math.min(end_line ?? startLine, count);
  if (startLine > endLine)
    throw new ToolError(
      'invalid',
      `Give a start_line that is at most end_line and ${count}, the last line of ${place}.`,
    );
  const lines = { startLine, endLine };
  return { location, subject: { lines }, title: placeText(place, lines), topic: '' };
}

function byQuery(location: Location, query: string): Question {
  const title = joined(' in ', /^["'`]/.test(query) ? query : `"${query}"`, location.relativePath);
  return { location, subject: { query }, title, topic: query };
}

async function bySymbol(
  within: Location,
  name: string,
  line: number | undefined,
  context: ToolContext,
): Promise<Question> {
  // After a miss the name is searched for in every file, so what the index lacks does not matter.
  const quiet = { ...context, warn: (): void => undefined };
  const { symbols, others, miss } = await unfold(within, { name, line }, quiet);
  const own = nameParts(name).at(-1) ?? name;
  if (miss) {
    const near = miss.near.length > 0 ? ` Near names: ${someOf(miss.near)}.` : '';
    context.warn(`No symbol of that name was found today, so it was looked for as text.${near}`);
    const isSpelled =
      own !== name && (await searchWithIndex(within, { pattern: name, syntax: 'literal' }, context)).files.length > 0;
    return byQuery(within, `"${isSpelled ? name : own}"`);
  }
  const places = symbols.length > 0 ? symbols : others;
  const rank = ({ path, form }: (typeof places)[number]): number =>
    2 * Number(roleOfPath(path) !== 'source') + Number(form === 'signature');
  const [best, ...rest] = places.toSorted((a, b) => rank(a) - rank(b));
  const namesakes = rest
    .filter((each) => each.path !== best!.path || each.name !== best!.name)
    .map((each) => `${each.path}${each.name === best!.name ? '' : ` (${each.name})`}`);
  const lines = { startLine: best!.startLine, endLine: best!.endLine, name: nameParts(best!.name).at(-1) };
  return {
    location: await locate(best!.path, context, topOf(within.root)),
    subject: { lines },
    title: `${best!.name} (${placeText(best!.path, lines)})`,
    topic: own,
    namesakes: namesakes.length > 0 ? someOf(namesakes) : undefined,
  };
}

async function fromGitHub(
  remote: NonNullable<ReturnType<typeof parseRemoteTarget>>,
  input: HistoryInput,
  page: Page,
  context: ToolContext,
): Promise<Sizes<Report>> {
  const { symbol_name, file_path = '', query, start_line } = input;
  if (context.caller.confinedTo) await locate(input.path ?? input.file_path, context);
  const given = posix.join(remote.path, parseRemoteTarget(file_path) ? '' : file_path).replace(/^\.$/, '');
  // Only a symbol whose file is not named needs the code itself.
  const path = symbol_name && !file_path ? (await questionOf(input, context)).location.relativePath : given;
  if (query)
    context.warn(`GitHub searches only the messages of the default branch${path ? ', whatever the path' : ''}.`);
  else if (symbol_name ?? start_line)
    context.warn("These are the file's commits: GitHub follows no symbol, lines or rename.");
  const found = await gitHubHistory(remote.spec, { path, query }, page, context);
  const title = `${query ? `About "${query}" in` : path ? `${path} in` : 'All of'} github:${remote.spec.name}`;
  return reportSizes(found, { title, topic: query ?? symbol_name ?? '', offset: page.offset }, context.maxChars);
}
