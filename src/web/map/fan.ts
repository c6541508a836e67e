import type { Graph } from './draw-graph.js';

const MAX_PER_SIDE = 12;
export const CENTRE = 'centre';

export interface Spoke {
  label: string;
  href?: string;
  isDoubtful?: boolean;
}

export interface Wing {
  spokes: Spoke[];
  /** How many more there are than `spokes`. */
  more: number;
}

/** One thing, with what leads to it on its left and what it leads to on its right. */
export function fanOf(centre: Spoke, inward: Wing, outward: Wing): Graph {
  const graph: Graph = { shape: 'fan', edges: [], nodes: [{ id: CENTRE, ...centre }] };
  for (const wing of [inward, outward]) {
    const drawn = wing.spokes.slice(0, MAX_PER_SIDE);
    const left = wing.spokes.length - drawn.length + wing.more;
    const rest: Spoke[] = left > 0 ? [{ label: `and ${left} more` }] : [];
    // The layout stacks them from the bottom up.
    for (const { isDoubtful, ...node } of [...drawn, ...rest].reverse()) {
      const id = String(graph.nodes.length);
      const [source, target] = wing === inward ? [id, CENTRE] : [CENTRE, id];
      graph.nodes.push({ id, ...node });
      graph.edges.push({ source, target, strength: 0.15, isDoubtful });
    }
  }
  return graph;
}
