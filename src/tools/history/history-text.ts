import type { Gap } from '../../features/history/trail.js';
import { nameOf, parentPath } from '../../files/paths.js';
import { groupBy } from '../../platform/collections.js';
import { counted, joined } from '../../platform/wording.js';
import type { Report, ReportedCommit } from './report.js';

const SHORT_SHA = 9;

const UNCOMMITTED = { changed: 'It also has uncommitted changes.', new: 'It has not been committed yet.' };

function gapText({ kind, since, commits }: Gap): string {
  const before = since ? ` before ${since}` : '';
  if (kind === 'shallow')
    return `This shallow clone lacks the commits${before || ' at its start'}. "git fetch --unshallow" gets them.`;
  if (kind === 'partial')
    return `This partial clone lacks the old versions of files${before}, so changes in them are unknown. "git fetch --refetch --no-filter" gets them.`;
  if (kind === 'opaque')
    return "These are the whole file's commits: a filter, or line ends of CR alone, hide its lines from git.";
  if (kind === 'lost')
    return `Before ${since} these lines cannot be told from other code, so their origin is unknown. Ask for a name or a "text" of theirs as query.`;
  if (kind === 'outside') return 'Before that it was in a file that is outside the root or may hold credentials.';
  const reach = joined(
    ', ',
    commits !== undefined && `the newest ${counted(commits, 'commit')}`,
    since && `back to ${since}`,
  );
  return `Stopped at a limit${reach && `, having looked at ${reach}`}. Older commits may matter too.`;
}

/** A folder is named once, and `+` marks a new file. */
function filesText({ files, added = [], totalFiles }: ReportedCommit): string {
  const groups = [...groupBy(files, parentPath)].map(([folder, paths]) => {
    const mark = (path: string): string => (added.includes(path) ? '+' : '');
    if (paths.length === 1 || !folder) return paths.map((path) => mark(path) + path).join(' ');
    return `${folder}/{${paths.map((path) => mark(path) + nameOf(path)).join(',')}}`;
  });
  return joined(' ', 'files:', ...groups, totalFiles > files.length && `and ${totalFiles - files.length} more`);
}

function commitLines(commit: ReportedCommit, { introducedBy, bestMatch, literal, total }: Report): string[] {
  const { sha, date, author, subject, references, note, why, hunk, added, files } = commit;
  const unsaid = references.filter((reference) => !subject.includes(reference));
  const mark = sha === introducedBy ? 'INTRODUCED' : sha === bestMatch && total > 1 && 'BEST MATCH';
  const where = literal && note && (hunk ? `${note}, in ${hunk.path}` : note);
  const more = hunk && hunk.total - hunk.lines.length;
  const details = [
    why,
    ...(hunk?.lines ?? []),
    more && `(${more} more changed)`,
    added && files.length > 0 && filesText(commit),
  ];
  return [
    joined(' ', sha.slice(0, SHORT_SHA), date, mark, `${author}:`, subject, ...unsaid, note && `[${where || note}]`),
    ...details.flatMap((detail) => (detail ? `  ${detail}` : [])),
  ];
}

export function historyText(report: Report): string {
  const { title, commits, total, passedOver, literal, gap, uncommitted, unmatched = [] } = report;
  const count =
    total === 0 ? 'no commits' : `${commits.length < total ? `${commits.length} of ` : ''}${counted(total, 'commit')}`;
  const idle = passedOver > 0 && `${passedOver} more only ${literal ? 'moved' : 'formatted'} it`;
  return joined(
    '\n',
    `${title}: ${joined('; ', count, idle)}.${uncommitted ? ` ${UNCOMMITTED[uncommitted]}` : ''}`,
    unmatched.length > 0 && `Even the best match does not speak of: ${unmatched.join(', ')}.`,
    ...commits.flatMap((commit) => commitLines(commit, report)),
    gap && gapText(gap),
  );
}
