import type { VNode } from 'preact';
import type { Report, ReportedCommit } from '../../tools/history/report.js';
import { callTool } from '../api/client.js';
import { useLoad } from '../api/use-load.js';
import { Diff } from '../code/diff.js';
import { countIn, href, hrefHere } from '../route.js';
import { counted } from '../ui/format.js';
import { Badge } from '../ui/parts.js';
import { Await, Caveats } from '../ui/states.js';
import type { SourceProps } from '../view.js';

const HISTORY_TOKENS = 5000;

const GAPS: Record<NonNullable<Report['gap']>['kind'], string> = {
  shallow: 'This shallow clone lacks the older commits. "git fetch --unshallow" gets them.',
  partial: 'This partial clone lacks the old versions of files, so older changes are unknown.',
  outside: 'Before that it was in a file that is outside the source or may hold credentials.',
  lost: 'Before that these lines cannot be told from other code, so their origin is unknown.',
  opaque: 'These are the commits of the whole file, since git cannot follow its lines.',
  limit: 'The search stopped at a limit, so there may be older commits.',
};

function Commit({ commit, isFirst, source }: SourceProps & { commit: ReportedCommit; isFirst: boolean }): VNode {
  const { sha, date, author, subject, why, note, hunk } = commit;
  const review = href('review', { source: source.path, diff: sha });
  return (
    <li class="stack tight">
      <div>
        <a href={review}>{subject}</a> {isFirst && <Badge tone="good">introduced it</Badge>}
        <p class="muted">{[date, author, sha.slice(0, 8), note].filter(Boolean).join(' · ')}</p>
      </div>
      {why && <p>{why}</p>}
      {hunk && <Diff lines={hunk.lines} hidden={hunk.total - hunk.lines.length} restHref={review} />}
    </li>
  );
}

interface HistoryProps extends SourceProps {
  path: string;
  /** Without it, the history is the file's. */
  lines?: { startLine: number; endLine: number };
}

export function History({ path, lines, ...view }: HistoryProps): VNode {
  const { source, params } = view;
  const offset = countIn(params.older);
  const subject = { file_path: path, start_line: lines?.startLine, end_line: lines?.endLine };
  const query = { ...subject, path: source.path, offset, max_tokens: HISTORY_TOKENS };
  const loaded = useLoad((signal) => callTool('history', query, { source, signal }), [query]);
  return (
    <section class="below history" aria-label="History" tabIndex={0}>
      <Await loaded={loaded} doing="Reading the history">
        {({ data: { commits, total, introducedBy, next, gap, uncommitted }, hints }) => (
          <div class="stack tight">
            <h2 class="label">
              History ({counted(total, 'commit')}){!!uncommitted && ', and changes that are not committed'}
            </h2>
            <Caveats hints={gap ? [GAPS[gap.kind], ...hints] : hints} />
            {offset > 0 && <a href={hrefHere({ older: undefined })}>Newest commits</a>}
            <ol class="commits">
              {commits.map((commit) => (
                <Commit key={commit.sha} {...view} commit={commit} isFirst={commit.sha === introducedBy} />
              ))}
            </ol>
            {next !== undefined && <a href={hrefHere({ older: String(next) })}>Older commits</a>}
          </div>
        )}
      </Await>
    </section>
  );
}
