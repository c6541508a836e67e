import type { VNode } from 'preact';
import type { RepositoryMap } from '../../features/map/repository-map.js';
import { callTool, type Source } from '../api/client.js';
import { useLoad } from '../api/use-load.js';
import { href } from '../route.js';
import { counted } from '../ui/format.js';
import { Await, Caveats, Empty } from '../ui/states.js';
import type { SourceProps } from '../view.js';
import { backboneOf } from './backbone.js';
import type { Graph } from './draw-graph.js';
import { Picture } from './picture.js';

const MAP_TOKENS = 20_000;
const MAX_DRAWN = 30;

type Module = RepositoryMap['modules'][number];
type HrefOf = (path?: string) => string;

/** The root's path is empty, which an address cannot hold. */
const idOf = (path: string): string => path || '.';

function graphOf({ modules, dependencies }: RepositoryMap, hrefOf: HrefOf): Graph {
  const drawn = new Set(modules.slice(0, MAX_DRAWN).map(({ path }) => path));
  const links = dependencies
    .filter(({ from, to }) => drawn.has(from) && drawn.has(to))
    .sort((a, b) => b.imports - a.imports);
  const major = new Set(backboneOf(links));
  return {
    shape: 'layers',
    nodes: modules.slice(0, MAX_DRAWN).map(({ path, name }) => ({ id: idOf(path), label: name, href: hrefOf(path) })),
    edges: links.map((link) => ({
      source: idOf(link.from),
      target: idOf(link.to),
      strength: link.imports / links[0]!.imports,
      isMinor: !major.has(link),
    })),
  };
}

function ModuleList({
  title,
  rows,
  hrefOf,
}: {
  title: string;
  rows: { path: string; files: number }[];
  hrefOf: HrefOf;
}): VNode {
  return (
    <section aria-label={title}>
      <h2 class="label">
        {title} ({rows.length})
      </h2>
      {rows.map(({ path, files }) => (
        <a key={path} class="item" href={hrefOf(path)}>
          <span class="name folder" title={path}>
            <bdi>{idOf(path)}</bdi>
          </span>
          <span class="muted figure">{counted(files, 'file')}</span>
        </a>
      ))}
    </section>
  );
}

interface FactsProps {
  module: Module;
  map: RepositoryMap;
  hrefOf: HrefOf;
  source: Source;
}

function ModuleFacts({ module, map, hrefOf, source }: FactsProps): VNode {
  const outward = map.dependencies.filter(({ from }) => from === module.path);
  const inward = map.dependencies.filter(({ to }) => to === module.path);
  return (
    <>
      <header class="stack tight">
        <a href={hrefOf()}>← All modules</a>
        <h1 class="name">{idOf(module.path)}</h1>
        {module.summary && <p>{module.summary}</p>}
        <p class="muted">
          {counted(module.files, 'file')}, {counted(module.lines, 'line')}
        </p>
        {module.path !== map.path && (
          <a href={href('map', { source: source.path, folder: module.path })}>Map this folder</a>
        )}
      </header>
      <ModuleList
        title="Imports"
        rows={outward.map(({ to, imports }) => ({ path: to, files: imports }))}
        hrefOf={hrefOf}
      />
      <ModuleList
        title="Imported by"
        rows={inward.map(({ from, imports }) => ({ path: from, files: imports }))}
        hrefOf={hrefOf}
      />
    </>
  );
}

export function ModuleMap({ params, source }: SourceProps): VNode {
  const query = { data_source: `${source.path}/${params.folder ?? ''}`, max_tokens: MAP_TOKENS };
  const loaded = useLoad((signal) => callTool('get_repository_ontology', query, { source, signal }), [query]);
  const hrefOf: HrefOf = (path) =>
    href('map', { source: source.path, folder: params.folder, module: path === undefined ? undefined : idOf(path) });
  return (
    <Await loaded={loaded} doing="Mapping the repository">
      {({ data: map, hints }) => {
        if (map.modules.length === 0) return <Empty title={`${source.name} has no source code to draw`} />;
        const module = map.modules.find(({ path }) => idOf(path) === params.module);
        const drawn = Math.min(MAX_DRAWN, map.modules.length);
        return (
          <div class="with-picture">
            <Picture
              graph={graphOf(map, hrefOf)}
              picked={params.module}
              label={`The modules of ${source.name} and their imports`}
            >
              {drawn < map.totals.modules && `The ${drawn} main modules of ${map.totals.modules}. `}
              {module ? (
                <>
                  <span class="key inward">Imported by</span> <span class="key outward">Imports</span>
                </>
              ) : (
                'Arrows show the main imports. Click a module to see all of its own.'
              )}
            </Picture>
            <aside class="pane stack">
              {module ? (
                <ModuleFacts module={module} map={map} hrefOf={hrefOf} source={source} />
              ) : (
                <>
                  <header class="stack tight">
                    <h1>{map.path || map.name}</h1>
                    {map.purpose && <p class="muted">{map.purpose}</p>}
                  </header>
                  <Caveats hints={hints} />
                  <ModuleList title="Modules" rows={map.modules} hrefOf={hrefOf} />
                </>
              )}
            </aside>
          </div>
        );
      }}
    </Await>
  );
}
