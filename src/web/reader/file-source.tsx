import type { VNode } from 'preact';
import { callTool, type Source, type ToolReply } from '../api/client.js';
import { useLoad } from '../api/use-load.js';
import { Code } from '../code/code.js';
import { countIn } from '../route.js';
import { formatCount } from '../ui/format.js';
import { Await, Caveats } from '../ui/states.js';
import type { SourceProps } from '../view.js';
import { type Place, readerHref } from './places.js';
import { Scroller } from './scroller.js';

const PAGE_LINES = 1000;
const LINES_ABOVE = 300;
const MAX_CHARS = 80_000;

type Page = ToolReply<'localGetFileContent'>;

/** The lines around a place. If those above it fill the reply, it starts at the place, or `skip` characters into it. */
async function loadPage(source: Source, { path, line }: Place, skip: number, signal: AbortSignal): Promise<Page> {
  // A file of another repository in the workspace comes as an identifier.
  const file = path.includes('::') ? path : `${source.path}/${path}`;
  const from = (startLine: number): Promise<Page> => {
    const range = { startLine, endLine: startLine + PAGE_LINES - 1, charOffset: skip, charLength: MAX_CHARS };
    return callTool('localGetFileContent', { path: file, ...range }, { source, signal });
  };
  const first = skip > 0 ? line : Math.max(1, line - LINES_ABOVE);
  const page = await from(first);
  const { pagination, endLine = 0 } = page.data;
  return first < line && pagination?.hasMore && endLine <= line ? from(line) : page;
}

function Position({ data, place, skip }: Pick<Page, 'data'> & { place: Place; skip: number }): VNode {
  const { startLine = 1, endLine = 0, totalLines, pagination } = data;
  const to = (line: number, skipped?: number): string =>
    readerHref({ ...place, line }, { whole: 'file', skip: skipped ? String(skipped) : undefined });
  const cut = pagination?.hasMore ? pagination : undefined;
  const later =
    cut && endLine === place.line ? to(endLine, cut.charOffset + cut.charLength) : to(cut ? endLine : endLine + 1);
  return (
    <footer class="below spread">
      <span class="muted">
        {endLine > 0 ? `Lines ${formatCount(startLine)} to ${formatCount(endLine)}` : 'No lines here,'} of{' '}
        {formatCount(totalLines)}
        {skip > 0 && `, from character ${formatCount(skip + 1)}`}
        {place.line > totalLines && totalLines > 0 && `. There is no line ${formatCount(place.line)}`}. A line's number
        opens its symbol.
      </span>
      <span class="actions">
        {(startLine > 1 || skip > 0) && <a href={to(skip > 0 ? place.line : startLine - 1)}>Earlier</a>}
        {(cut || endLine < totalLines) && <a href={later}>Later</a>}
      </span>
    </footer>
  );
}

export function FileSource({ place, source, params }: SourceProps & { place: Place }): VNode {
  const skip = countIn(params.skip);
  const loaded = useLoad((signal) => loadPage(source, place, skip, signal), [source.path, place, skip]);
  return (
    <Await loaded={loaded} doing="Reading the file">
      {({ data, hints }) => (
        <>
          <Caveats hints={hints} />
          <Scroller>
            <Code
              path={place.path}
              text={data.content}
              startLine={data.startLine ?? 1}
              marked={[place.line]}
              lineHref={(line) => readerHref({ ...place, line })}
            />
          </Scroller>
          <Position data={data} place={place} skip={skip} />
        </>
      )}
    </Await>
  );
}
