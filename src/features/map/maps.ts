import { basename } from 'node:path';
import { LRUCache } from 'lru-cache';
import type { Graph } from '../../graph/graph.js';
import { graphOf } from '../../snapshot/graphs.js';
import type { CallContext } from '../../platform/call-context.js';
import { defineService } from '../../platform/services.js';
import { Pace } from '../../platform/pace.js';
import { someOf } from '../../platform/wording.js';
import type { Location } from '../../files/location.js';
import { type CodeFiles, takeCensus } from './census.js';
import { drawMap } from './draw-map.js';
import type { RepositoryMap } from './repository-map.js';

const MAPS_PER_INDEX = 16;

interface Drawing {
  map: RepositoryMap;
  unreadManifests: string[];
}

/** A graph lasts until its index changes, and its maps with it. */
const memory = defineService({
  create: () => ({
    drawings: new WeakMap<Graph, LRUCache<string, Promise<Drawing>>>(),
    codeFiles: new WeakMap() as CodeFiles,
  }),
});

async function draw({ root, relativePath: under }: Location, graph: Graph, codeFiles: CodeFiles): Promise<Drawing> {
  // Callers share a drawing, so it stops with the index and not with the first of them.
  const subject = { index: graph.index, under, rootName: basename(root.path), pace: new Pace(graph.index.home.closed) };
  const census = await takeCensus(subject, codeFiles);
  return { map: await drawMap(census, graph, root, subject), unreadManifests: census.unreadManifests };
}

/** The map of a folder, current with the disk. It is shared: do not change it. */
export async function mapOf(folder: Location, context: CallContext): Promise<RepositoryMap> {
  const graph = await graphOf(folder, context);
  const { drawings, codeFiles } = context.services.get(memory);
  if (!drawings.has(graph)) drawings.set(graph, new LRUCache({ max: MAPS_PER_INDEX }));
  const known = drawings.get(graph)!;
  const key = `${folder.root.name}::${folder.relativePath}`;
  const drawing = known.get(key) ?? draw(folder, graph, codeFiles);
  known.set(key, drawing);
  drawing.catch(() => known.delete(key));
  const { map, unreadManifests } = await drawing;
  if (unreadManifests.length > 0) {
    context.warn(`Skipped as malformed, so packages may be missing: ${someOf(unreadManifests, 1)}.`);
  }
  return map;
}
