// The picture of a folder: its modules, or its files if it is one module.
import type { RepositoryMap } from '../../features/map/repository-map.js';
import type { Source } from '../api/client.js';
import { select, sqlText } from '../api/sql.js';
import { href } from '../route.js';
import { backboneOf } from './backbone.js';
import { fileHref } from './crumbs.js';
import type { Graph, GraphNode } from './draw-graph.js';

const MAX_DRAWN = 30;
const FEW_DRAWN = 10;

type Link = RepositoryMap['dependencies'][number];

export interface FolderGraph {
  graph: Graph;
  of: 'module' | 'file';
  /** How many there are, drawn or not. */
  total: number;
}

/** The root's path is empty, which an address cannot hold. */
export const idOf = (path: string): string => path || '.';

/** What the picture and the lists call a path: its part below the mapped folder. */
export const labelOf = (path: string, { path: folder }: RepositoryMap): string =>
  folder && path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : idOf(path);

export const moduleHref = (source: Source, map: RepositoryMap, path?: string): string =>
  href('map', { source: source.path, folder: map.path, module: path === undefined ? undefined : idOf(path) });

function layersOf(nodes: GraphNode[], all: Link[]): Graph {
  const drawn = new Set(nodes.map(({ id }) => id));
  const links = all
    .filter(({ from, to }) => drawn.has(idOf(from)) && drawn.has(idOf(to)))
    .sort((a, b) => b.imports - a.imports);
  const major = new Set(backboneOf(links));
  const edges = links.map((link) => ({
    source: idOf(link.from),
    target: idOf(link.to),
    strength: links[0]!.imports > 1 ? link.imports / links[0]!.imports : 0,
    isMinor: !major.has(link),
  }));
  // Narrow boxes let a crowded picture be drawn larger.
  const narrowed = nodes.map((node) => ({ ...node, label: node.label.replace(/\/(?=[^/]+$)/, '/\n') }));
  return { shape: 'layers', nodes: nodes.length > FEW_DRAWN ? narrowed : nodes, edges };
}

async function fileGraph(map: RepositoryMap, source: Source, signal: AbortSignal): Promise<FolderGraph> {
  const inFolder = `instr(path, ${sqlText(map.path && `${map.path}/`)}) = 1 AND role = 'source'`;
  const isCode = '(symbol_count > 0 OR path IN (SELECT path FROM imports))';
  const largest = `FROM files WHERE ${inFolder} AND ${isCode} ORDER BY lines DESC, path LIMIT ${MAX_DRAWN}`;
  const [files, links] = await Promise.all([
    select<{ path: string; total: number }>(`SELECT path, count(*) OVER () AS total ${largest}`, source, signal),
    select<Link>(
      `WITH drawn AS (SELECT path ${largest})
      SELECT path AS "from", target AS "to", 1 AS imports FROM imports WHERE path IN drawn AND target IN drawn`,
      source,
      signal,
    ),
  ]);
  const nodes = files.rows.map(({ path }) => ({ id: path, label: labelOf(path, map), href: fileHref(source, path) }));
  return { graph: layersOf(nodes, links.rows), of: 'file', total: files.rows[0]?.total ?? 0 };
}

export async function folderGraphOf(map: RepositoryMap, source: Source, signal: AbortSignal): Promise<FolderGraph> {
  if (map.modules.length === 1) return fileGraph(map, source, signal);
  const nodes = map.modules
    .slice(0, MAX_DRAWN)
    .map(({ path }) => ({ id: idOf(path), label: labelOf(path, map), href: moduleHref(source, map, path) }));
  return { graph: layersOf(nodes, map.dependencies), of: 'module', total: map.totals.modules };
}
