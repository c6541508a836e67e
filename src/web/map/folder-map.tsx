import type { VNode } from 'preact';
import type { MappedModule, RepositoryMap } from '../../features/map/repository-map.js';
import { callTool, MOST_TOKENS } from '../api/client.js';
import { useLoad } from '../api/use-load.js';
import { PlaceLink } from '../reader/places.js';
import { href } from '../route.js';
import { counted } from '../ui/format.js';
import { PlaceList } from '../ui/place-list.js';
import { Await, Caveats } from '../ui/states.js';
import type { SourceProps } from '../view.js';
import { Crumbs, folderHref } from './crumbs.js';
import { type Contents, FolderContents, useContents } from './folder-contents.js';
import { type FolderGraph, folderGraphOf, idOf, labelOf, moduleHref } from './folder-graph.js';
import { Picture } from './picture.js';

type MapProps = SourceProps & { map: RepositoryMap; contents: Contents };

function moduleRow({ map, source }: MapProps, path: string, files: number): VNode {
  return (
    <a class="item" href={moduleHref(source, map, path)}>
      <span class="name folder" title={path}>
        <bdi>{labelOf(path, map)}</bdi>
      </span>
      <span class="muted figure">{counted(files, 'file')}</span>
    </a>
  );
}

function ModuleFacts({ module, ...view }: MapProps & { module: MappedModule }): VNode {
  const { map, source } = view;
  const outward = map.dependencies.filter(({ from }) => from === module.path);
  const inward = map.dependencies.filter(({ to }) => to === module.path);
  return (
    <>
      <header class="stack tight">
        <a href={moduleHref(source, map)}>← All modules</a>
        <h1 class="name">{idOf(module.path)}</h1>
        {module.summary && <p>{module.summary}</p>}
        <p class="muted">
          {counted(module.files, 'file')}, {counted(module.lines, 'line')}
        </p>
        {module.path !== map.path && <a href={folderHref(source, module.path)}>Map this folder</a>}
      </header>
      <PlaceList title="Imports" rows={outward}>
        {({ to, imports }) => moduleRow(view, to, imports)}
      </PlaceList>
      <PlaceList title="Imported by" rows={inward}>
        {({ from, imports }) => moduleRow(view, from, imports)}
      </PlaceList>
      <FolderContents contents={view.contents} />
    </>
  );
}

const SMALLER_MODULES = <>The smaller ones are among the folders below.</>;

function FolderFacts({ hints, ...view }: MapProps & { hints: string[] }): VNode {
  const { map, source } = view;
  const otherEntryPoints = (
    <>
      Each folder's own map has more of them, and{' '}
      <a href={href('routes', { source: source.path, filter: map.path && `${map.path}/` })}>the Routes view</a> has
      every route.
    </>
  );
  return (
    <>
      <header class="stack tight">
        {map.path && <Crumbs source={source} path={map.path} />}
        <h1>{map.path || map.name}</h1>
        {map.purpose && <p class="muted">{map.purpose}</p>}
      </header>
      <Caveats hints={hints} />
      {map.modules.length > 1 && (
        <PlaceList title="Modules" rows={map.modules} total={map.totals.modules} rest={SMALLER_MODULES}>
          {({ path, files }) => moduleRow(view, path, files)}
        </PlaceList>
      )}
      <FolderContents contents={view.contents} />
      <PlaceList title="Central types" rows={map.centralTypes}>
        {({ name, path, line }) => <PlaceLink name={name} path={path} line={line} />}
      </PlaceList>
      <PlaceList title="Entry points" rows={map.entryPoints} total={map.totals.entryPoints} rest={otherEntryPoints}>
        {({ kind, name, path, line }) => (
          <PlaceLink name={name} path={path} line={line}>
            <span class="kind">{kind}</span>
          </PlaceLink>
        )}
      </PlaceList>
    </>
  );
}

function captionOf({ graph: { nodes }, of, total }: FolderGraph): string {
  if (total === 0) return 'There is no source code here to draw.';
  const part =
    nodes.length < total ? `The ${nodes.length} ${of === 'file' ? 'largest' : 'main'} ${of}s of ${total}. ` : '';
  return `${part}Arrows show the main imports. Click a ${of} to see all of its own.`;
}

export function FolderMap(view: SourceProps): VNode {
  const { params, source } = view;
  const query = { data_source: `${source.path}/${params.folder ?? ''}`, max_tokens: MOST_TOKENS };
  const contents = useContents(source, params.module?.replace(/^\.$/, '') ?? params.folder ?? '');
  const loaded = useLoad(
    async (signal) => {
      const { data: map, hints } = await callTool('get_repository_ontology', query, { source, signal });
      return { map, hints, picture: await folderGraphOf(map, source, signal) };
    },
    [query],
  );
  return (
    <Await loaded={loaded} doing="Mapping the repository">
      {({ map, hints, picture }) => {
        const module = map.modules.find(({ path }) => idOf(path) === params.module);
        return (
          <div class="with-picture">
            <Picture
              graph={picture.graph}
              picked={params.module}
              label={`The ${picture.of}s of ${map.path || source.name} and their imports`}
            >
              {module ? (
                <>
                  <span class="key inward">Imported by</span> <span class="key outward">Imports</span>
                </>
              ) : (
                captionOf(picture)
              )}
            </Picture>
            <aside class="pane stack" key={params.module}>
              {module ? (
                <ModuleFacts {...view} map={map} contents={contents} module={module} />
              ) : (
                <FolderFacts {...view} map={map} contents={contents} hints={hints} />
              )}
            </aside>
          </div>
        );
      }}
    </Await>
  );
}
