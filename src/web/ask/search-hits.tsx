import type { VNode } from 'preact';
import { callTool } from '../api/client.js';
import { useLoad } from '../api/use-load.js';
import { hrefHere } from '../route.js';
import { counted, fileName } from '../ui/format.js';
import { Await, Caveats, Empty } from '../ui/states.js';
import type { SourceProps } from '../view.js';
import { Excerpts } from './excerpts.js';

const MANY_HITS = 100;

export function SearchHits({ source, params }: SourceProps): VNode {
  const query = { query: params.q, path: source.path, max_results: params.hits && MANY_HITS };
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
              path={path}
              line={preview[0]?.line ?? startLine}
              name={kind === 'text' ? fileName(path) : name}
              kind={kind}
              pieces={preview.map(({ line, text }) => ({ startLine: line, text }))}
            />
          ))}
          {hasMore && !params.hits && <a href={hrefHere({ hits: 'more' })}>Show more</a>}
        </>
      )}
    </Await>
  );
}
