// Exact text in many repositories. Each is then one link away from a search of its own, which pages.
import type { VNode } from 'preact';
import { callTool, MOST_TOKENS } from '../api/client.js';
import { useLoad } from '../api/use-load.js';
import { hrefHere } from '../route.js';
import { NO_READER } from '../reader/places.js';
import { counted, fileName } from '../ui/format.js';
import { Await, Caveats, Empty } from '../ui/states.js';
import type { SourceProps } from '../view.js';
import { Excerpts } from './excerpts.js';

const MOST_FILES = 100;
const LINES_PER_FILE = 5;

export function ClusterTextHits({ source, params }: SourceProps): VNode {
  const query = { query: params.q, data_sources: [source.path], max_results: MOST_FILES, max_tokens: MOST_TOKENS };
  const loaded = useLoad((signal) => callTool('grep_search', query, { source, signal, isAsked: true }), [query]);
  return (
    <Await loaded={loaded} doing="Searching the cluster">
      {({ data: { results, totalFiles }, hints }) => (
        <>
          {totalFiles === 0 ? (
            <Empty title="No file was found with that text" />
          ) : (
            <h2 class="label">
              {results.length < totalFiles && `${results.length} of `}
              {counted(totalFiles, 'file')}
            </h2>
          )}
          <p class="muted">
            Case must match.{results.length < totalFiles && ' Pick one repository to page through all of its files.'}
          </p>
          <Caveats hints={hints} />
          {results.map(({ identifier, path, dataSource, matches = [] }) => (
            <Excerpts
              key={identifier}
              path={identifier}
              line={matches[0]?.lineNumber ?? 1}
              name={fileName(path)}
              pieces={matches
                .slice(0, LINES_PER_FILE)
                .map((each) => ({ startLine: each.lineNumber, text: each.lineText }))}
            >
              <a
                href={hrefHere({
                  ...NO_READER,
                  repository: undefined,
                  source: dataSource.name.split('@')[0],
                  case: 'exact',
                })}
              >
                Every line in this repository
              </a>
            </Excerpts>
          ))}
        </>
      )}
    </Await>
  );
}
