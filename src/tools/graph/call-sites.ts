// Call sites as the tools report them.
import type { Doubt } from '../../graph/edges.js';
import type { Graph } from '../../graph/graph.js';
import { identifierAt, shownPath } from '../../graph/model/mounts.js';
import type { Definition, Site } from '../../graph/model/source-file.js';
import type { Lines } from '../../syntax/lines.js';
import type { Root } from '../../files/location.js';
import { lineWindow } from '../../files/numbered-source.js';
import { fairShares } from '../fair-shares.js';

const TEXT_WIDTH = 140;

export interface Place {
  identifier: string;
  name: string;
  path: string;
  line: number;
}

export interface CallSite {
  path: string;
  line: number;
  /** In UTF-16 units, from 0. */
  column: number;
  text: string;
  /** The other end of the edge: the caller or the callee. Empty for a call at the top of a file. */
  symbol: string;
}

export interface Target<Call extends CallSite, Possible extends CallSite> extends Place {
  /** 1 for what was asked about. */
  depth: number;
  calls: Call[];
  possible: (Possible & { why: Doubt })[];
  /** Before `max_results` was applied. */
  totalCalls: number;
  totalPossible: number;
  /** Calls that `path` or `file_pattern` left out. */
  filteredOut: number;
}

/** With the graph, the identifier tells overloads apart. */
export function placeOf(definition: Definition, root: Root, graph: Graph): Place {
  const { qualifiedName, path, line } = definition;
  const name = graph.symbols.nameOf(definition);
  return {
    identifier: identifierAt(root, path, name),
    name: qualifiedName || (name ?? ''),
    path: shownPath(path),
    line,
  };
}

/** Reads the lines of sites, each file once. */
export function siteReader({
  project,
}: Graph): (site: Pick<Site, 'path' | 'line' | 'column'>, symbol: string) => CallSite {
  const sources = new Map<string, { text: string; lines: Lines }>();
  return ({ path, line, column }, symbol) => {
    if (!sources.has(path)) {
      const text = project.text(path) ?? '';
      sources.set(path, { text, lines: project.linesOf(path, text) });
    }
    const { text, lines } = sources.get(path)!;
    const whole = text.slice(lines.startOf(line), lines.startOf(line + 1)).trimEnd();
    const code = whole.trimStart();
    const around = column - (whole.length - code.length);
    return { path: shownPath(path), line, column, text: lineWindow(code, { around, width: TEXT_WIDTH, path }), symbol };
  };
}

/** Room for each target's calls and possible calls. Those that are certain come first, but leave the others a quarter. */
export function shareRoom(
  all: { calls: unknown[]; possible: unknown[] }[],
  limit: number,
): [calls: number, possible: number][] {
  const [calls, possible] = [all.map((each) => each.calls.length), all.map((each) => each.possible.length)];
  const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);
  const callShares = fairShares(calls, limit - Math.min(sum(possible), Math.floor(limit / 4)));
  const possibleShares = fairShares(possible, limit - sum(callShares));
  return callShares.map((share, at) => [share, possibleShares[at]!]);
}

export function filterNote({ filteredOut }: Target<CallSite, CallSite>): string {
  return filteredOut > 0 ? `${filteredOut} more outside the path or file_pattern` : '';
}

export function hiddenCount(targets: Target<CallSite, CallSite>[]): number {
  return targets.reduce(
    (sum, each) => sum + each.totalCalls + each.totalPossible - each.calls.length - each.possible.length,
    0,
  );
}

/** Walks outwards level by level, while there is room. `visit` reports one level and gives the next one's definitions. */
export function byLevel<Found extends { calls: unknown[]; possible: unknown[] }>(
  first: Definition[],
  { depth, limit }: { depth: number; limit: number },
  visit: (definitions: Definition[], depth: number, room: number) => { found: Found[]; next: Definition[] },
): Found[] {
  const seen = new Set(first);
  const all: Found[] = [];
  for (let level = 1, current = first, room = limit; level <= depth && current.length > 0; level++) {
    // Later levels keep a share of the room, or a wide first level would leave nothing to follow.
    const { found, next } = visit(current, level, level < depth ? Math.ceil(room * 0.6) : room);
    all.push(...found);
    room -= found.reduce((sum, each) => sum + each.calls.length + each.possible.length, 0);
    current = next.filter((each) => !seen.has(each) && seen.add(each));
  }
  return all;
}
