import { basename } from 'node:path';
import type { Location } from '../../files/location.js';
import type { CallContext } from '../../platform/call-context.js';
import { Pace } from '../../platform/pace.js';
import { someOf } from '../../platform/wording.js';
import { graphOf } from '../../snapshot/graphs.js';
import { takeCensus } from './census.js';
import { drawMap } from './draw-map.js';
import type { RepositoryMap } from './repository-map.js';

/** The map of a folder, current with the disk. */
export async function mapOf(folder: Location, context: CallContext): Promise<RepositoryMap> {
  const { root, relativePath: under } = folder;
  const graph = await graphOf(folder, context);
  const subject = { index: graph.index, under, rootName: basename(root.path), pace: new Pace(context.signal) };
  const census = await takeCensus(subject);
  if (census.unreadManifests.length > 0) {
    context.warn(`Skipped as malformed, so packages may be missing: ${someOf(census.unreadManifests, 1)}.`);
  }
  return drawMap(census, graph, root, subject);
}
