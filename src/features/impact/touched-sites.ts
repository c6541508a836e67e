// Whether a change rewrote a call. It goes by the text, since an old commit's lines are not today's.
import { splitLines } from '../../files/text.js';
import type { Spot } from '../../graph/edge.js';
import type { Graph } from '../../graph/graph.js';
import { remembered } from '../../platform/collections.js';
import { gistOf } from '../versions/likeness.js';
import type { ChangedCode } from './changed-symbols.js';

/** How far the arguments of a call are followed. */
const MAX_CALL_LINES = 30;

const balanceOf = (text: string): number => text.split('(').length - text.split(')').length;

export function touchedSites({ project }: Graph, { files, symbols }: ChangedCode): (site: Spot) => boolean {
  const added = new Map<string, Set<string>>();
  for (const { path, hunk } of [...files, ...symbols])
    for (const line of hunk?.lines ?? [])
      if (line[0] === '+') remembered(added, path, () => new Set()).add(gistOf(line));
  const sources = new Map<string, string[]>();
  return ({ path, line, column }) => {
    const gists = added.get(path);
    const lines = gists ? remembered(sources, path, () => splitLines(project.text(path) ?? '')) : [];
    let open = 0;
    for (const [at, text] of lines.slice(line - 1, line - 1 + MAX_CALL_LINES).entries()) {
      if (gistOf(text) && gists!.has(gistOf(text))) return true;
      if ((open += balanceOf(text.slice(at === 0 ? column : 0))) <= 0) break;
    }
    return false;
  };
}
