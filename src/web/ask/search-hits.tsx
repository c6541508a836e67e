import type { VNode } from 'preact';
import { callTool } from '../api/client.js';
import { useLoad } from '../api/use-load.js';
import { counted, fileName } from '../ui/format.js';
import { Await, Caveats, Empty } from '../ui/states.js';
import type { SourceProps } from '../view.js';
import { Excerpts } from './excerpts.js';

const TEXT_FILES = 30;

export function SearchHits(view: SourceProps): VNode {
  const { source, params } = view;
  const query = { query: params.q, path: source.path };
  const loaded = useLoad((signal) => callTool('smart_search', query, { source, signal, isAsked: true }), [query]);
  return (
    <Await loaded={loaded} doing="Searching">
      {({ data: { results, hasMore, filesSearched }, hints }) => (
        <>
          {results.length === 0 ? (
            <Empty title={`No match in ${counted(filesSearched, 'indexed file')}`} />
          ) : (
            <h2 class="label">
              {hasMore && 'The best '}
              {counted(results.length, 'hit')}
            </h2>
          )}
          <Caveats hints={hints} />
          {results.map(({ path, startLine, name, kind, preview }) => (
            <Excerpts
              key={`${path}:${startLine}:${name}`}
              {...view}
              path={path}
              line={preview[0]?.line ?? startLine}
              name={kind === 'text' ? fileName(path) : name}
              kind={kind}
              pieces={preview.map(({ line, text }) => ({ startLine: line, text }))}
            />
          ))}
        </>
      )}
    </Await>
  );
}

export function TextHits(view: SourceProps): VNode {
  const { source, params } = view;
  const query = { pattern: params.q, path: source.path, fixedString: true, filesPerPage: TEXT_FILES };
  const loaded = useLoad((signal) => callTool('localSearchCode', query, { source, signal, isAsked: true }), [query]);
  return (
    <Await loaded={loaded} doing="Searching">
      {({ data: { files, totalFiles, totalMatches, cwd }, hints }) => (
        <>
          {totalFiles === 0 ? (
            <Empty title="No file holds that text" />
          ) : (
            <h2 class="label">
              {counted(totalMatches, 'line')} in {counted(totalFiles, 'file')}
              {files.length < totalFiles && `; the first ${files.length} files`}
            </h2>
          )}
          <Caveats hints={hints} />
          {files.map(({ path, matches, matchCount }) => (
            <Excerpts
              key={path}
              {...view}
              path={path.slice(cwd.length + 1)}
              line={matches[0]?.line ?? 1}
              name={fileName(path)}
              kind={matchCount > matches.length ? `${matches.length} of ${matchCount}` : undefined}
              pieces={matches.map(({ line, value }) => ({ startLine: line, text: value }))}
            />
          ))}
        </>
      )}
    </Await>
  );
}
