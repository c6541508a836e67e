// Loaded on demand. Cytoscape draws on a canvas, so a label is only ever text.
import cytoscape from 'cytoscape';
import dagre from 'cytoscape-dagre';

cytoscape.use(dagre);

const PADDING = 28;
const MAX_FITTED_ZOOM = 1.15;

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
  direction: 'TB' | 'LR';
}

export interface Drawing {
  pick(id: string | undefined): void;
  zoomBy(factor: number): void;
  fit(): void;
  destroy(): void;
}

function styleOf(container: HTMLElement): cytoscape.StylesheetJson {
  const page = getComputedStyle(container);
  const colour = (name: string): string => page.getPropertyValue(`--${name}`);
  const ruler = document.createElement('canvas').getContext('2d')!;
  ruler.font = `13px ${page.fontFamily}`;
  const linesOf = (node: cytoscape.NodeSingular): string[] => node.data('label').split('\n');
  const line = (name: string): cytoscape.Css.Edge => ({
    'line-color': colour(name),
    'target-arrow-color': colour(name),
  });
  return [
    {
      selector: 'node',
      style: {
        shape: 'round-rectangle',
        width: (node: cytoscape.NodeSingular) =>
          Math.max(...linesOf(node).map((text) => ruler.measureText(text).width)) + 22,
        height: (node: cytoscape.NodeSingular) => linesOf(node).length * 17 + 14,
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
        'curve-style': 'bezier',
        'target-arrow-shape': 'triangle',
        'arrow-scale': 0.9,
      },
    },
    { selector: 'edge[?isDoubtful]', style: { 'line-style': 'dashed' } },
    { selector: 'edge[?isMinor]', style: { display: 'none' } },
    { selector: '.faded', style: { opacity: 0.25 } },
    { selector: 'edge.outward', style: { ...line('accent'), display: 'element' } },
    { selector: 'edge.inward', style: { ...line('inward'), display: 'element' } },
    {
      selector: 'node.picked',
      style: { 'background-color': colour('accent'), 'border-width': 0, color: colour('on-accent') },
    },
  ];
}

export function drawGraph(container: HTMLElement, { nodes, edges, direction }: Graph): Drawing {
  const view = cytoscape({
    container,
    elements: {
      nodes: nodes.map((data) => ({ data: { ...data } })),
      edges: edges.map((data) => ({ data: { ...data } })),
    },
    style: styleOf(container),
    layout: { name: 'preset' },
    minZoom: 0.15,
    maxZoom: 2.5,
    autounselectify: true,
    boxSelectionEnabled: false,
  });
  const layout: dagre.DagreLayoutOptions = {
    name: 'dagre',
    rankDir: direction,
    nodeSep: 14,
    edgeSep: 6,
    rankSep: direction === 'LR' ? 90 : 52,
  };
  view.elements().not('edge[?isMinor]').layout(layout).run();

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
