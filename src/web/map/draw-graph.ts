// Loaded on demand. Cytoscape draws on a canvas, so a label is only ever text.
import cytoscape from 'cytoscape';
import dagre from 'cytoscape-dagre';

cytoscape.use(dagre);

const PADDING = 28;
const MAX_FITTED_ZOOM = 1.15;

const ELBOWS = { 'curve-style': 'round-taxi', 'taxi-direction': 'rightward', 'taxi-radius': 10 } as const;

const GAP = 16;

const LAYERS = { name: 'dagre', edgeSep: 20, rankSep: 40, useDagreEdgeControlPoints: true } as const;
/** Where there are two, the one that fits the window better is drawn. */
const layouts: Record<Graph['shape'], dagre.DagreLayoutOptions[]> = {
  fan: [{ name: 'dagre', rankDir: 'LR', nodeSep: 10, rankSep: 80 }],
  layers: [
    { ...LAYERS, nodeSep: 24 },
    { ...LAYERS, rankDir: 'LR', nodeSep: 14, rankSep: 28 },
  ],
};

export interface GraphNode {
  id: string;
  label: string;
  /** Where a click leads. */
  href?: string;
}

export interface GraphEdge {
  source: string;
  target: string;
  /** From 0 to 1. */
  strength: number;
  isDoubtful?: boolean;
  /** Left out of the layout, and drawn only while one of its ends is picked. */
  isMinor?: boolean;
}

export interface Graph {
  nodes: GraphNode[];
  edges: GraphEdge[];
  /** `layers` run from importers to what they import. A `fan` runs from left to right through one node. */
  shape: 'layers' | 'fan';
}

export interface Drawing {
  pick(id: string | undefined): void;
  zoomBy(factor: number): void;
  fit(): void;
  destroy(): void;
}

function styleOf(container: HTMLElement, { nodes, shape }: Graph): cytoscape.StylesheetJson {
  const page = getComputedStyle(container);
  const colour = (name: string): string => page.getPropertyValue(`--${name}`);
  const ruler = document.createElement('canvas').getContext('2d')!;
  ruler.font = `13px ${page.fontFamily}`;
  const widthOf = (label: string): number =>
    Math.max(...label.split('\n').map((text) => ruler.measureText(text).width)) + 22;
  const widest = Math.max(...nodes.map(({ label }) => widthOf(label)));
  const line = (name: string): cytoscape.Css.Edge => ({
    'line-color': colour(name),
    'target-arrow-color': colour(name),
  });
  return [
    {
      selector: 'node',
      style: {
        shape: 'round-rectangle',
        width: shape === 'fan' ? widest : (node: cytoscape.NodeSingular) => widthOf(node.data('label')),
        height: (node: cytoscape.NodeSingular) => node.data('label').split('\n').length * 17 + 14,
        label: 'data(label)',
        color: colour('text'),
        'font-family': page.fontFamily,
        'font-size': 13,
        'line-height': 1.3,
        'text-wrap': 'wrap',
        'text-valign': 'center',
        'background-color': colour('surface'),
        'border-width': 1,
        'border-color': colour('edge'),
      },
    },
    {
      selector: 'edge',
      style: {
        ...line('edge'),
        width: 'mapData(strength, 0, 1, 1, 3)',
        ...(shape === 'fan' ? ELBOWS : { 'curve-style': 'bezier' }),
        'target-arrow-shape': 'triangle',
        'arrow-scale': 0.9,
      },
    },
    {
      // The layout leaves each edge its way around the nodes.
      selector: 'edge.routed',
      style: {
        'curve-style': 'unbundled-bezier',
        'control-point-weights': (edge: cytoscape.EdgeSingular) => edge.scratch('controlPointWeights'),
        'control-point-distances': (edge: cytoscape.EdgeSingular) => edge.scratch('controlPointDistances'),
      },
    },
    { selector: 'edge[?isDoubtful]', style: { 'line-style': 'dashed' } },
    { selector: 'edge[?isMinor]', style: { display: 'none' } },
    { selector: 'node.faded', style: { 'text-opacity': 0.4, 'border-opacity': 0.35 } },
    { selector: 'edge.faded', style: { opacity: 0.15 } },
    { selector: 'edge.outward', style: { ...line('accent'), display: 'element' } },
    { selector: 'edge.inward', style: { ...line('inward'), display: 'element' } },
    {
      selector: 'node.picked',
      style: { 'background-color': colour('accent'), 'border-width': 0, color: colour('on-accent') },
    },
  ];
}

/** Nodes with no arrow go in rows below the rest. In the layout they would stretch its first layer. */
function arrange(view: cytoscape.Core, shape: Graph['shape']): void {
  const arrows = view.edges().not('[?isMinor]');
  const joined = arrows.union(arrows.connectedNodes());
  const zoomAfter = (options: dagre.DagreLayoutOptions): number => {
    joined.layout(options).run();
    const { w, h } = joined.nodes().boundingBox();
    return Math.min(view.width() / w, view.height() / h);
  };
  if (joined.nonempty()) {
    const zooms = layouts[shape].map(zoomAfter);
    const best = zooms.lastIndexOf(Math.max(...zooms));
    if (best < zooms.length - 1) joined.layout(layouts[shape][best]!).run();
  }
  const { x1, y2, w } = joined.nodes().boundingBox();
  let [x, y] = [0, y2 + 3 * GAP];
  view
    .nodes()
    .not(joined)
    .forEach((node) => {
      if (x > 0 && x + node.width() > Math.max(w, view.width())) [x, y] = [0, y + node.height() + GAP];
      node.position({ x: x1 + x + node.width() / 2, y });
      x += node.width() + GAP;
    });
}

export function drawGraph(container: HTMLElement, graph: Graph): Drawing {
  const { nodes, edges, shape } = graph;
  const view = cytoscape({
    container,
    elements: {
      nodes: nodes.map((data) => ({ data: { ...data } })),
      edges: edges.map((data) => ({ data: { ...data } })),
    },
    style: styleOf(container, graph),
    layout: { name: 'preset' },
    minZoom: 0.15,
    maxZoom: 2.5,
    autounselectify: true,
    boxSelectionEnabled: false,
  });
  arrange(view, shape);
  view
    .edges()
    .filter((edge) => edge.scratch('controlPointWeights')?.length > 0)
    .addClass('routed')
    // A way that bends inside one of its own ends would not be drawn at all.
    .filter((edge: cytoscape.EdgeSingular) => !Number.isFinite(edge.sourceEndpoint().x + edge.targetEndpoint().x))
    .removeClass('routed');

  function fit(): void {
    view.resize().fit(undefined, PADDING);
    if (view.zoom() > MAX_FITTED_ZOOM) view.zoom(MAX_FITTED_ZOOM).center();
  }
  const resizes = new ResizeObserver(fit);
  resizes.observe(container);
  view.on('tap', 'node[href]', ({ target }) => (location.hash = target.data('href')));
  view.on('mouseover mouseout', 'node[href]', ({ type }) =>
    container.classList.toggle('over-link', type === 'mouseover'),
  );

  return {
    fit,
    pick(id) {
      view.elements().removeClass('faded outward inward picked');
      const node = view.getElementById(id ?? '');
      if (node.empty()) return;
      node.addClass('picked');
      node.outgoers('edge').addClass('outward');
      node.incomers('edge').addClass('inward');
      view.elements().not(node.closedNeighborhood()).addClass('faded');
    },
    zoomBy: (factor) =>
      view.zoom({ level: view.zoom() * factor, renderedPosition: { x: view.width() / 2, y: view.height() / 2 } }),
    destroy() {
      resizes.disconnect();
      view.destroy();
    },
  };
}
