import type { VNode } from 'preact';
import { QueryView } from '../ui/query-view.js';
import type { SourceProps, ViewProps } from '../view.js';
import { FileMap } from './file-map.js';
import { FolderMap } from './folder-map.js';
import { useDrawingLibrary } from './picture.js';
import { SymbolMap } from './symbol-map.js';

function levelOf(view: SourceProps): VNode {
  const { symbol, path } = view.params;
  if (symbol) return <SymbolMap {...view} symbol={symbol} />;
  return path ? <FileMap {...view} path={path} /> : <FolderMap {...view} />;
}

export function MapView({ params }: ViewProps): VNode {
  // It loads while the server works out what to draw.
  useDrawingLibrary();
  return (
    <QueryView
      params={params}
      view="map"
      name="symbol"
      label="Symbol"
      placeholder="A function or Class.method, to draw its callers and callees"
      action="Draw"
      frame="level"
    >
      {levelOf}
    </QueryView>
  );
}
