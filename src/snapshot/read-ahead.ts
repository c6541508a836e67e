// Does, while nobody waits, the work that questions about a tree would otherwise each do a part of.
import { getHeapStatistics } from 'node:v8';
import { roleOfPath } from '../files/roles.js';
import type { Graph } from '../graph/graph.js';
import type { FileRef } from '../model/tree.js';
import { groupBy, remembered, sumOf } from '../platform/collections.js';
import type { Pace } from '../platform/pace.js';

/** Of more code than this, the part that fits in memory would seldom be the part that is asked about. */
const MAX_CODE_BYTES = 48 * 2 ** 20;
/** Of all trees together. */
const MAX_HEAP_BYTES = 600 * 2 ** 20;
/** In integers, and well under the size at which a graph starts afresh. */
const MAX_DECODED = 20_000_000;

/** Kept with the graph, so that an interrupted pass goes on and an edit starts a new one. */
interface Progress {
  files: readonly FileRef[];
  read: number;
  resolved: number;
  /** The names of all symbols. No question is about any other. */
  names: Set<string>;
}

const progressOf = new WeakMap<Graph, Progress>();

const hasRoom = (): boolean => getHeapStatistics().used_heap_size < MAX_HEAP_BYTES;

function start({ index }: Graph): Progress {
  const files = index.files().filter(({ symbols }) => symbols > 0);
  const bytes = sumOf(files, ({ size }) => size);
  const bySide = groupBy(bytes > MAX_CODE_BYTES ? [] : files, ({ path }) => roleOfPath(path) === 'source');
  // The texts that are read last are the ones that stay in memory.
  return {
    files: [false, true].flatMap((isSource) => bySide.get(isSource) ?? []),
    read: 0,
    resolved: 0,
    names: new Set(),
  };
}

export const hasBegunReading = (graph: Graph): boolean => progressOf.has(graph);

/** Decodes every file and resolves its uses of the project's names. It stops when the tree changes. */
export async function readAhead(graph: Graph, pace: Pace): Promise<void> {
  const { index, project, usages } = graph;
  const progress = remembered(progressOf, graph, () => start(graph));
  const { files, names } = progress;
  const mayGoOn = (): boolean => index.generation === graph.generation && hasRoom();
  for (; progress.read < files.length && project.size < MAX_DECODED && mayGoOn(); progress.read++) {
    const file = files[progress.read]!;
    for (const { name } of index.facts(file)?.symbols ?? []) names.add(name);
    project.load(file);
    index.text(file);
    if (pace.isDue) await pace.rest();
  }
  for (; progress.resolved < progress.read && mayGoOn(); progress.resolved++) {
    const file = project.load(files[progress.resolved]!);
    if (file) await usages.resolveAll(file, names, pace);
  }
  if (progress.resolved === files.length) names.clear();
}
