import type { ComponentChildren, VNode } from 'preact';
import { callTool } from '../api/client.js';
import { clusterSource, isInCluster } from '../api/cluster.js';
import { useLoad } from '../api/use-load.js';
import { countIn, href, hrefHere } from '../route.js';
import { fileName } from '../ui/format.js';
import { Detail } from '../ui/parts.js';
import { Await } from '../ui/states.js';
import type { SourceProps } from '../view.js';
import { FileSource } from './file-source.js';
import { History } from './history.js';
import { Anchor, NO_READER, type Place, readerHref } from './places.js';
import { SymbolSource, type Unfolded } from './symbol-source.js';

/** A symbol that did not fit its reply is read as lines of its file. */
const holdsWhole = ({ startLine, endLine, source }: Unfolded, line: number): boolean =>
  startLine <= line && line <= endLine && source.replace(/\n$/, '').split('\n').length === endLine - startLine + 1;

function Heading({ symbol, place, source, params }: SourceProps & { symbol?: Unfolded; place: Place }): VNode {
  const subject = { source: source.path, symbol: symbol?.name, path: place.path };
  return (
    <>
      <h1 class="name">
        {symbol?.name ?? fileName(place.path)} {symbol && <span class="kind">{symbol.kind}</span>}
      </h1>
      <div class="spread wrap">
        <Anchor {...place} />
        <span class="actions">
          {symbol && <a href={readerHref(place, { whole: 'file' })}>Whole file</a>}
          <a
            hidden={isInCluster(source.path)}
            href={hrefHere({ history: params.history ? undefined : 'shown', older: undefined })}
          >
            {params.history ? 'Hide history' : 'History'}
          </a>
          <a href={href('map', subject)}>{symbol ? 'Call graph' : 'On the map'}</a>
          {symbol && <a href={href('review', subject)}>Impact</a>}
        </span>
      </div>
    </>
  );
}

/** The symbol at a line, with its calls or its history; or the file, if the line is in none or the file is asked for. */
function Reader(view: SourceProps): VNode {
  const { source, params } = view;
  const place = { path: params.file ?? '', line: countIn(params.line, 1) };
  const query = { file_path: place.path, line: place.line, path: source.path };
  // Reading the file says what is wrong with it, and works on one that is too large to parse.
  const loaded = useLoad(
    async (signal) => !params.whole && callTool('smart_unfold', query, { source, signal }).catch(() => false as const),
    [query, params.whole],
  );
  const { data, hints = [] } = loaded.value || {};
  const symbol = data?.symbols.find((each) => holdsWhole(each, place.line));
  return (
    <Detail
      label="Source code"
      heading={<Heading {...view} symbol={symbol} place={place} />}
      subject={JSON.stringify([place, params.whole])}
      closed={{ ...NO_READER, history: undefined, repository: undefined }}
    >
      <Await loaded={loaded} doing="Reading the file">
        {() => (
          <>
            {symbol ? (
              <SymbolSource {...view} place={place} symbol={symbol} hints={hints} />
            ) : (
              <FileSource {...view} place={place} />
            )}
            {params.history && <History {...view} path={place.path} lines={symbol} />}
          </>
        )}
      </Await>
    </Detail>
  );
}

/** A view's content, and beside it the reader when the address names a file. */
export function WithReader({ children, ...view }: SourceProps & { children: ComponentChildren }): VNode {
  const { file, repository } = view.params;
  return (
    <div class="split">
      {children}
      {file && <Reader {...view} source={repository ? clusterSource(repository) : view.source} />}
    </div>
  );
}
