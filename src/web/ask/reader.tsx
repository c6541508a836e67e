import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { callTool } from '../api/client.js';
import type { ToolData } from '../api/tool-data.js';
import { useLoad } from '../api/use-load.js';
import { Code } from '../code/code.js';
import { href } from '../route.js';
import { fileName, formatCount } from '../ui/format.js';
import { Detail } from '../ui/parts.js';
import { Await, Caveats } from '../ui/states.js';
import type { SourceProps } from '../view.js';
import { CallLists } from './call-lists.js';
import { loadCalls } from './calls.js';
import { Anchor, type Place, readerHref } from './places.js';

const PAGE_LINES = 1000;
const MAX_CHARS = 80_000;

type Unfolded = ToolData['smart_unfold']['symbols'][number];
type PlaceProps = SourceProps & { place: Place };

/** Brings the marked line into view. */
function Scroller({ children }: { children: ComponentChildren }): VNode {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => box.current?.querySelector('.marked')?.scrollIntoView({ block: 'center' }), []);
  return (
    <div class="scroller" ref={box}>
      {children}
    </div>
  );
}

function SymbolSource({ symbol, place, hints, ...view }: PlaceProps & { symbol: Unfolded; hints: string[] }): VNode {
  const loaded = useLoad((signal) => loadCalls(view.source, symbol.name, symbol.path, signal), [symbol.identifier]);
  const links = loaded.value?.callees.neighbours.flatMap(({ site, ...callee }) =>
    site ? [{ ...site, href: readerHref(view, callee), title: `${callee.name} in ${callee.path}` }] : [],
  );
  return (
    <>
      <Caveats hints={hints} />
      <Scroller>
        <Code
          path={symbol.path}
          text={symbol.source}
          startLine={symbol.startLine}
          marked={[place.line]}
          links={links}
          lineHref={(line) => readerHref(view, { ...place, line })}
        />
      </Scroller>
      <div class="below calls">
        <Await loaded={loaded} doing="Finding callers and callees">
          {(calls) =>
            calls.targets.length > 0 ? (
              <CallLists calls={calls} hrefOf={(neighbour) => readerHref(view, neighbour)} />
            ) : (
              <p class="muted">The call graph does not cover this {calls.isUnsupported ? 'language' : symbol.kind}.</p>
            )
          }
        </Await>
      </div>
    </>
  );
}

function FileSource({ place, ...view }: PlaceProps): VNode {
  const { source } = view;
  const first = place.line - ((place.line - 1) % PAGE_LINES);
  const query = {
    path: `${source.path}/${place.path}`,
    startLine: first,
    endLine: first + PAGE_LINES - 1,
    charLength: MAX_CHARS,
  };
  const loaded = useLoad((signal) => callTool('localGetFileContent', query, { source, signal }), [query]);
  const pageHref = (line: number): string => readerHref(view, { ...place, line }, 'file');
  return (
    <Await loaded={loaded} doing="Reading the file">
      {({ data: { content, endLine = 0, totalLines, pagination }, hints }) => (
        <>
          <Caveats hints={hints} />
          <Scroller>
            <Code
              path={place.path}
              text={content}
              startLine={first}
              marked={[place.line]}
              lineHref={(line) => readerHref(view, { ...place, line })}
            />
          </Scroller>
          <footer class="below spread">
            <span class="muted">
              {endLine > 0 ? `Lines ${formatCount(first)} to ${formatCount(endLine)}` : 'No lines here,'} of{' '}
              {formatCount(totalLines)}
              {pagination?.hasMore && ', cut short at the size limit of a reply'}. A line's number opens its symbol.
            </span>
            <span class="actions">
              {first > 1 && <a href={pageHref(first - 1)}>Earlier</a>}
              {first + PAGE_LINES <= totalLines && <a href={pageHref(first + PAGE_LINES)}>Later</a>}
            </span>
          </footer>
        </>
      )}
    </Await>
  );
}

/** The symbol at a line, with its callers and callees; or the file, if the line is in none or the file is asked for. */
export function Reader(view: SourceProps): VNode {
  const { source, params } = view;
  const place = { path: params.file ?? '', line: Math.max(1, Math.trunc(Number(params.line)) || 1) };
  const query = { file_path: place.path, line: place.line, path: source.path };
  const loaded = useLoad((signal) => callTool('smart_unfold', query, { source, signal }), [query]);
  const symbols = params.whole ? [] : (loaded.value?.data.symbols ?? []);
  const symbol = symbols.find(({ startLine, endLine }) => startLine <= place.line && place.line <= endLine);
  const heading = (
    <>
      <h1 class="name">
        {symbol?.name ?? fileName(place.path)} {symbol && <span class="kind">{symbol.kind}</span>}
      </h1>
      <div class="spread">
        <Anchor {...place} />
        {symbol && (
          <span class="actions">
            <a href={readerHref(view, place, 'file')}>Whole file</a>
            <a href={href('map', { source: source.path, symbol: symbol.name, file: symbol.path })}>Call graph</a>
          </span>
        )}
      </div>
    </>
  );
  return (
    <Detail
      label="Source code"
      heading={heading}
      subject={JSON.stringify([place, params.whole])}
      back={['ask', { source: source.path, mode: params.mode, q: params.q }]}
    >
      <Await loaded={loaded} doing="Reading the file">
        {({ hints }) =>
          symbol ? (
            <SymbolSource {...view} place={place} symbol={symbol} hints={hints} />
          ) : (
            <FileSource {...view} place={place} />
          )
        }
      </Await>
    </Detail>
  );
}
