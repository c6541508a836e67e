import type { VNode } from 'preact';
import type { OutlineSymbol } from '../../tools/structure/outline.js';
import { callTool, MOST_TOKENS } from '../api/client.js';
import { useLoad } from '../api/use-load.js';
import { PlaceLink, readerHref } from '../reader/places.js';
import { countIn, href } from '../route.js';
import { fileName } from '../ui/format.js';
import { Pager } from '../ui/pager.js';
import { PlaceList } from '../ui/place-list.js';
import { Await, Caveats } from '../ui/states.js';
import type { SourceProps } from '../view.js';
import { Crumbs, fileHref } from './crumbs.js';
import { CENTRE, fanOf, type Wing } from './fan.js';
import { Picture } from './picture.js';

const MAX_RELATED = 1000;
/** These have callers or callees to draw. Any other symbol opens in the reader. */
const DRAWN_KINDS = ['function', 'method', 'constructor', 'class', 'struct', 'route'];

type FileProps = SourceProps & { path: string };

function flattened(symbols: OutlineSymbol[], around = ''): OutlineSymbol[] {
  return symbols.flatMap((symbol) => {
    const name = [around || symbol.owner, symbol.name].filter(Boolean).join('.');
    return [{ ...symbol, name }, ...flattened(symbol.children, name)];
  });
}

function Symbols({ source, params, path }: FileProps): VNode {
  const offset = countIn(params.offset);
  const query = { file_path: path, path: source.path, offset, max_tokens: MOST_TOKENS };
  const loaded = useLoad((signal) => callTool('smart_outline', query, { source, signal }), [query]);
  return (
    <Await loaded={loaded} doing="Reading the outline">
      {({ data: { files, total, nextOffset } }) => (
        <>
          <Caveats hints={files.flatMap(({ problem }) => problem ?? [])} />
          <PlaceList title="Symbols" total={total}>
            {flattened(files[0]?.symbols ?? []).map(({ name, kind, startLine: line }, position) => (
              <a
                key={position}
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
            ))}
          </PlaceList>
          <Pager
            shown={`From symbol ${offset + 1}`}
            previous={offset > 0 && { offset: undefined }}
            next={nextOffset !== undefined && { offset: String(nextOffset) }}
          />
        </>
      )}
    </Await>
  );
}

/** A file between what imports it and what it imports, with its symbols. */
export function FileMap(view: FileProps): VNode {
  const { source, path } = view;
  const query = { file_path: path, path: source.path, max_results: MAX_RELATED, max_tokens: MOST_TOKENS };
  const loaded = useLoad((signal) => callTool('smart_related_files', query, { source, signal }), [query]);
  const wholeHref = readerHref({ path, line: 1 }, { whole: 'file' });
  const wingOf = (files: { path: string }[], total: number): Wing => ({
    spokes: files.map((file) => ({
      label: file.path.split('/').slice(-2).join('/'),
      href: fileHref(source, file.path),
    })),
    more: total - files.length,
  });
  const rowsOf = (files: { path: string }[]): VNode[] =>
    files.map((file) => (
      <PlaceLink key={file.path} href={fileHref(source, file.path)} name={fileName(file.path)} path={file.path} />
    ));
  return (
    <Await loaded={loaded} doing="Following the imports">
      {({ data: { imports, importedBy, tests, totals, isAnalysed }, hints }) => (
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
            <Symbols {...view} />
            <PlaceList title="Imports" total={totals.imports}>
              {rowsOf(imports)}
            </PlaceList>
            <PlaceList title="Imported by" total={totals.importedBy}>
              {rowsOf(importedBy)}
            </PlaceList>
            <PlaceList title="Tests" total={totals.tests}>
              {rowsOf(tests)}
            </PlaceList>
          </aside>
        </div>
      )}
    </Await>
  );
}
