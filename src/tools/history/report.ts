// The data of an answer, in every size from one commit to all that were read.
import type { Commit } from '../../features/history/commits.js';
import type { History } from '../../features/history/history.js';
import { roleOfPath } from '../../files/roles.js';
import { isRemark } from '../../features/versions/likeness.js';
import { tellingPart } from '../../features/versions/messages.js';
import type { Span } from '../../features/history/trail.js';
import { lineWindow } from '../../files/numbered-source.js';
import { Sizes } from '../../registry/sizes.js';

const SUBJECT_CHARS = 140;
const HUNK_LINE_CHARS = 130;
const MESSAGE_SHARE = 0.2;
/** Of a commit whose files the text leaves out. */
const FILES_IN_DATA = 10;

export interface ReportedCommit extends Omit<Commit, 'body' | 'hunk' | 'added'> {
  /** The telling part of its message. */
  why?: string;
  totalFiles: number;
  /** Only where the files are the recipe: for the introducing commit and the best match. */
  added?: string[];
  hunk?: { path: string; lines: string[]; total: number };
}

export interface Report extends Omit<History, 'commits'> {
  /** What the commits are of. */
  title: string;
  /** Newest first. */
  commits: ReportedCommit[];
  /** The `offset` of the next page. */
  next?: number;
  /** Other files that define the name. */
  namesakes?: string;
}

type Limits = Record<'commits' | 'whys' | 'whyChars' | 'hunks' | 'hunkLines' | 'files', number>;

const LEAST: Limits = { commits: 1, whys: 0, whyChars: 200, hunks: 0, hunkLines: 4, files: 2 };
/** What more room goes to, in order. */
// prettier-ignore
const GROWTH: [keyof Limits, number[]][] = [
  ['commits', [2, 3]], ['files', [4, 6]], ['whys', [1, 2, 3]], ['hunks', [1]], ['commits', [4, 5]], ['whys', [5]],
  ['hunks', [2, 3]], ['files', [10]], ['commits', [6, 7, 8]], ['whys', [8]], ['hunks', [4, 5]], ['files', [14]],
  ['commits', [9, 10, 11, 12]], ['whys', [12]], ['whyChars', [400]], ['hunks', [6, 7, 8]], ['hunkLines', [8, 12]],
  ['files', [20, 30]], ['whys', [Infinity]], ['commits', [15, 20, 25, 30, 40, 50]], ['hunks', [12, 20, Infinity]],
  ['whyChars', [800, 2000]], ['hunkLines', [20, 40, 100]], ['files', [60, 150]], ['commits', [75, 100, 150, 200]],
];

const LADDER = GROWTH.reduce<Limits[]>(
  (ladder, [field, values]) => [...ladder, ...values.map((value) => ({ ...ladder.at(-1)!, [field]: value }))],
  [LEAST],
);

export interface Asked extends Pick<Report, 'title' | 'namesakes'> {
  /** The words that make a sentence of a message telling. */
  topic: string;
  offset: number;
}

export const placeText = (path: string, { startLine, endLine }: Span): string =>
  `${path}:${startLine}${endLine > startLine ? `-${endLine}` : ''}`;

export function reportSizes(history: History, asked: Asked, maxChars: number): Sizes<Report> {
  const within = reporter(history, asked);
  // Room that is left over is no reason to quote a whole message.
  const most = Math.max(LEAST.whyChars, maxChars * MESSAGE_SHARE);
  return new Sizes(LADDER.length, (size) =>
    within({ ...LADDER[size - 1]!, whyChars: Math.min(most, LADDER[size - 1]!.whyChars) }),
  );
}

export function briefReport(history: History, asked: Asked): Report {
  return { ...reporter(history, asked)({ ...LEAST, commits: 2, whys: 2, hunks: 2, files: 4 }), next: undefined };
}

function reporter(history: History, { topic, offset, ...asked }: Asked): (limits: Limits) => Report {
  const { introducedBy, bestMatch, total, literal } = history;
  const whys = new Map<string, string>();
  const describe = (found: History['commits'][number], at: number, limits: Limits): ReportedCommit => {
    const { sha, date, author, subject, body, references, note, files, added, hunk } = found;
    const isLeading = sha === introducedBy || sha === bestMatch;
    // The commit that started it all has first claim to every kind of room.
    const place = isLeading ? 0 : at;
    // Most commits that have a text only tell of it, in a changelog or a test.
    const isAside = !!literal && !isLeading && !!hunk && /test|docs/.test(roleOfPath(hunk.path));
    const key = `${sha} ${limits.whyChars}`;
    if (place < limits.whys && !whys.has(key)) whys.set(key, tellingPart(subject, body, topic, limits.whyChars));
    const listed = files.slice(0, isLeading ? limits.files : Math.min(limits.files, FILES_IN_DATA));
    return {
      ...{ sha, date, author, subject: lineWindow(subject, { width: SUBJECT_CHARS }), references, note },
      why: (place < limits.whys && !isAside && whys.get(key)) || undefined,
      files: listed,
      totalFiles: files.length,
      added: isLeading ? added.filter((path) => listed.includes(path)) : undefined,
      hunk: hunk && place < limits.hunks ? shortHunk(hunk, isAside ? 1 : limits.hunkLines, literal) : undefined,
    };
  };
  return (limits) => {
    const last = history.commits.at(-1);
    // One that was added to the page out of turn does not count as seen.
    const inTurn = last && last.sha === introducedBy && offset + history.commits.length < total ? -1 : undefined;
    const page = history.commits.slice(0, inTurn).slice(0, limits.commits);
    const shown = history.commits.filter((commit) => page.includes(commit) || commit.sha === introducedBy);
    return {
      ...history,
      ...asked,
      commits: shown
        .map((commit, at) => ({ age: commit.age, commit: describe(commit, at, limits) }))
        .sort((a, b) => a.age - b.age)
        .map(({ commit }) => commit),
      next: offset + shown.length < total ? offset + page.length : undefined,
    };
  };
}

/** A cut keeps code before comments, and lines of both signs: what was there says little without what came. */
function shortHunk({ path, lines }: NonNullable<Commit['hunk']>, most: number, literal = ''): ReportedCommit['hunk'] {
  const added = lines.filter((line) => line[0] === '+').length;
  const room = { '-': Math.max(Math.floor(most / 2), most - added), '+': 0 };
  room['+'] = most - Math.min(room['-'], lines.length - added);
  const turnOf = (line: string): number => 2 * Number(isRemark(line.slice(1))) + Number(!line.includes(literal));
  const turns = [...lines.keys()].sort((a, b) => turnOf(lines[a]!) - turnOf(lines[b]!));
  const chosen = new Set(turns.filter((at) => room[lines[at]![0] as '+' | '-']-- > 0));
  const kept = lines.filter((_, at) => chosen.has(at));
  const cut = (text: string): string =>
    lineWindow(text, { width: HUNK_LINE_CHARS, around: text.indexOf(literal), path });
  return { path, lines: kept.map((line) => line[0] + cut(line.slice(1))), total: lines.length };
}
