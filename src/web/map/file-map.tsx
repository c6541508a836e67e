import type { VNode } from 'preact';
import type { OutlineSymbol } from '../../tools/structure/outline.js';
import { callTool, MOST_TOKENS, type ToolReply } from '../api/client.js';
import type { ToolData } from '../api/tool-data.js';
import { type Loaded, useLoad } from '../api/use-load.js';
import { PlaceLink, readerHref } from '../reader/places.js';
import { href } from '../route.js';
import { fileName } from '../ui/format.js';
import { PlaceList } from '../ui/place-list.js';
import { Await, Caveats } from '../ui/states.js';
import type { SourceProps } from '../view.js';
import { Crumbs, fileHref } from './crumbs.js';
import { CENTRE, fanOf, type Wing } from './fan.js';
import { Picture } from './picture.js';

const PAGE_FILES = 200;
/** These have callers or callees to draw. Any other symbol opens in the reader. */
const DRAWN_KINDS = ['function', 'method', 'constructor', 'class', 'struct', 'route'];

type FileProps = SourceProps & { path: string };
type List = keyof ToolData['smart_related_files']['totals'];

interface Outline {
  symbols: OutlineSymbol[];
  problems: string[];
}

function flattened(symbols: OutlineSymbol[], around = ''): OutlineSymbol[] {
  return symbols.flatMap((symbol) => {
    const name = [around || symbol.owner, symbol.name].filter(Boolean).join('.');
    return [{ ...symbol, name }, ...flattened(symbol.children, name)];
  });
}

async function loadOutline({ source, path }: FileProps, signal: AbortSignal): Promise<Outline> {
  const outline: Outline = { symbols: [], problems: [] };
  for (let offset: number | undefined = 0; offset !== undefined;) {
    const query: object = { file_path: path, path: source.path, offset, max_tokens: MOST_TOKENS };
    const { files, nextOffset } = (await callTool('smart_outline', query, { source, signal })).data;
    outline.symbols.push(...flattened(files[0]?.symbols ?? []));
    outline.problems = files.flatMap(({ problem }) => problem ?? []);
    offset = nextOffset;
  }
  return outline;
}

function Symbols({ source, path, outline }: FileProps & { outline: Loaded<Outline> }): VNode {
  return (
    <Await loaded={outline} doing="Reading the outline">
      {({ symbols, problems }) => (
        <>
          <Caveats hints={problems} />
          <PlaceList title="Symbols" rows={symbols}>
            {({ name, kind, startLine: line }) => (
              <a
                class="item"
                href={
                  DRAWN_KINDS.includes(kind)
                    ? href('map', { source: source.path, symbol: name, path })
                    : readerHref({ path, line })
                }
              >
                <span class="name folder" title={name}>
                  <bdi>{name}</bdi>
                </span>
                <span class="kind">{kind}</span>
              </a>
            )}
          </PlaceList>
        </>
      )}
    </Await>
  );
}

/** A file between what imports it and what it imports, with its symbols. */
export function FileMap(view: FileProps): VNode {
  const { source, path } = view;
  const query = { file_path: path, path: source.path, max_results: PAGE_FILES, max_tokens: MOST_TOKENS };
  const related = (offset: number, signal: AbortSignal): Promise<ToolReply<'smart_related_files'>> =>
    callTool('smart_related_files', { ...query, offset }, { source, signal });
  const loaded = useLoad((signal) => related(0, signal), [query]);
  const outline = useLoad((signal) => loadOutline(view, signal), [query]);
  const wholeHref = readerHref({ path, line: 1 }, { whole: 'file' });
  const wingOf = (files: { path: string }[], total: number): Wing => ({
    spokes: files.map((file) => ({
      label: file.path.split('/').slice(-2).join('/'),
      href: fileHref(source, file.path),
    })),
    more: total - files.length,
  });
  const listOf = (title: string, list: List, first: ToolData['smart_related_files']): VNode => (
    <PlaceList<{ path: string }>
      title={title}
      rows={first[list]}
      total={first.totals[list]}
      rest={async (offset, signal) => (await related(offset, signal)).data[list]}
    >
      {(file) => <PlaceLink href={fileHref(source, file.path)} name={fileName(file.path)} path={file.path} />}
    </PlaceList>
  );
  return (
    <Await loaded={loaded} doing="Following the imports">
      {({ data, data: { imports, importedBy, totals, isAnalysed }, hints }) => (
        <div class="with-picture">
          <Picture
            graph={fanOf(
              { label: fileName(path), href: wholeHref },
              wingOf(importedBy, totals.importedBy),
              wingOf(imports, totals.imports),
            )}
            picked={CENTRE}
            label={`What imports ${path}, and what it imports`}
          >
            {isAnalysed ? (
              <>
                <span class="key inward">Imported by</span> <span class="key outward">Imports</span> Click a file to
                move to it.
              </>
            ) : (
              'The imports of this kind of file are not followed.'
            )}
          </Picture>
          <aside class="pane stack">
            <header class="stack tight">
              <Crumbs source={source} path={path} />
              <h1 class="name">{fileName(path)}</h1>
              <a href={wholeHref}>Read the source</a>
            </header>
            <Caveats hints={hints} />
            <Symbols {...view} outline={outline} />
            {listOf('Imports', 'imports', data)}
            {listOf('Imported by', 'importedBy', data)}
            {listOf('Tests', 'tests', data)}
          </aside>
        </div>
      )}
    </Await>
  );
}
