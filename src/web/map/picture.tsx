import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { type Loaded, useLoad } from '../api/use-load.js';
import { Await } from '../ui/states.js';
import { useTheme } from '../ui/theme.js';
import type { Drawing, Graph } from './draw-graph.js';

const ZOOM_STEP = 1.3;

interface PictureProps {
  graph: Graph;
  picked?: string;
  /** What it shows, for those who cannot see it. The list beside it has the same links. */
  label: string;
  /** The caption. */
  children: ComponentChildren;
}

type Library = typeof import('./draw-graph.js');

export const useDrawingLibrary = (): Loaded<Library> => useLoad(() => import('./draw-graph.js'), []);

export function Picture({ graph, picked, label, children }: PictureProps): VNode {
  const canvas = useRef<HTMLDivElement>(null);
  const library = useDrawingLibrary();
  const [drawing, setDrawing] = useState<Drawing>();
  useEffect(() => {
    const drawn = library.value?.drawGraph(canvas.current!, graph);
    setDrawing(drawn);
    return drawn?.destroy;
  }, [library.value, JSON.stringify(graph), useTheme()]);
  useEffect(() => drawing?.pick(picked), [drawing, picked]);
  return (
    <figure class="picture">
      <div class="canvas" ref={canvas} role="img" aria-label={label} />
      <Await loaded={library} doing="Drawing">
        {() => (
          <div class="actions zoom">
            <button aria-label="Zoom in" onClick={() => drawing?.zoomBy(ZOOM_STEP)}>
              +
            </button>
            <button aria-label="Zoom out" onClick={() => drawing?.zoomBy(1 / ZOOM_STEP)}>
              −
            </button>
            <button onClick={drawing?.fit}>Fit</button>
          </div>
        )}
      </Await>
      <figcaption class="muted">{children}</figcaption>
    </figure>
  );
}
