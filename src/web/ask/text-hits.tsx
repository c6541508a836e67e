import type { VNode } from 'preact';
import { callTool } from '../api/client.js';
import type { ToolData } from '../api/tool-data.js';
import { useLoad } from '../api/use-load.js';
import { countIn, hrefHere, type Params } from '../route.js';
import { counted, fileName } from '../ui/format.js';
import { Pager } from '../ui/pager.js';
import { Await, Caveats, Empty } from '../ui/states.js';
import type { SourceProps } from '../view.js';
import { Excerpts } from './excerpts.js';

const FILES_PER_PAGE = 30;
const LINES_PER_PAGE = 100;
const FIRST_PAGE: Params = { page: undefined, per: undefined };

type Hits = ToolData['localSearchCode'];

/** Unless the address says otherwise, text with no capital letter matches in any case. */
const ignoresCase = ({ q = '', case: rule }: Params): boolean => (rule ? rule === 'any' : q === q.toLowerCase());

function CaseRule({ params }: { params: Params }): VNode {
  const isIgnored = ignoresCase(params);
  return (
    <p class="muted">
      {isIgnored ? 'Case is ignored.' : 'Case must match.'}{' '}
      <a href={hrefHere({ ...FIRST_PAGE, case: isIgnored ? 'exact' : 'any' })}>
        {isIgnored ? 'Match case' : 'Ignore case'}
      </a>
    </p>
  );
}

/** The pages are of files, or within one file of lines. A reply may hold fewer than were asked for. */
function Pages({ hits: { files, pagination }, params }: { hits: Hits; params: Params }): VNode | undefined {
  const lines = params.within ? files[0]?.pagination : undefined;
  const { currentPage, totalPages, hasMore } = lines ?? pagination;
  const to = (page: number): Params => ({
    page: String(page),
    per: String(lines?.matchesPerPage ?? pagination.filesPerPage),
  });
  return (
    <Pager
      shown={`Page ${currentPage} of ${totalPages}`}
      previous={currentPage > 1 && to(currentPage - 1)}
      next={hasMore && to(currentPage + 1)}
    />
  );
}

export function TextHits({ source, params }: SourceProps): VNode {
  const [page, per] = [countIn(params.page, 1), countIn(params.per)];
  const query = {
    pattern: params.q,
    fixedString: true,
    [ignoresCase(params) ? 'caseInsensitive' : 'caseSensitive']: true,
    ...(params.within
      ? { path: `${source.path}/${params.within}`, matchesPerPage: per || LINES_PER_PAGE, matchPageNumber: page }
      : { path: source.path, filesPerPage: per || FILES_PER_PAGE, filePageNumber: page }),
  };
  const loaded = useLoad((signal) => callTool('localSearchCode', query, { source, signal, isAsked: true }), [query]);
  return (
    <Await loaded={loaded} doing="Searching">
      {({ data, hints }) =>
        data.totalFiles === 0 ? (
          <>
            <Empty title="No file holds that text">
              <p>
                It must stand on one line, just as it is typed. Try a shorter part of it, or{' '}
                <a href={hrefHere({ mode: 'search' })}>search by meaning</a>.
              </p>
              <CaseRule params={params} />
            </Empty>
            <Caveats hints={hints} />
          </>
        ) : (
          <>
            <div class="spread wrap">
              <h2 class="label">
                {counted(data.totalMatches, 'line')} in {counted(data.totalFiles, 'file')}
              </h2>
              {params.within && <a href={hrefHere({ ...FIRST_PAGE, within: undefined })}>All files</a>}
              <CaseRule params={params} />
            </div>
            <Caveats hints={hints} />
            {data.files.map(({ path: absolutePath, matches, matchCount }) => {
              // The character after the folder is the server's separator.
              const path = absolutePath
                .slice(data.cwd.length + 1)
                .replaceAll(absolutePath.charAt(data.cwd.length), '/');
              const pieces = matches.map(({ line, value }) => ({ startLine: line, text: value }));
              return (
                <Excerpts key={path} path={path} line={matches[0]?.line ?? 1} name={fileName(path)} pieces={pieces}>
                  {matchCount > matches.length && !params.within && (
                    <a href={hrefHere({ ...FIRST_PAGE, within: path })}>
                      All {counted(matchCount, 'line')} of this file
                    </a>
                  )}
                </Excerpts>
              );
            })}
            <Pages hits={data} params={params} />
          </>
        )
      }
    </Await>
  );
}
