import type { VNode } from 'preact';
import { WithReader } from '../reader/reader.js';
import { QueryBar } from '../ui/query-bar.js';
import { WithSource } from '../ui/source-picker.js';
import type { SourceProps, ViewProps } from '../view.js';
import { FileMap } from './file-map.js';
import { FolderMap } from './folder-map.js';
import { SymbolMap } from './symbol-map.js';

function Level(view: SourceProps): VNode {
  const { symbol, path } = view.params;
  if (symbol) return <SymbolMap {...view} symbol={symbol} />;
  return path ? <FileMap {...view} path={path} /> : <FolderMap {...view} />;
}

export function MapView({ params }: ViewProps): VNode {
  return (
    <WithSource params={params}>
      {(source, sources) => (
        <>
          <QueryBar
            params={params}
            source={source}
            sources={sources}
            view="map"
            name="symbol"
            label="Symbol"
            placeholder="A function or Class.method, to draw its callers and callees"
            action="Draw"
          />
          <WithReader params={params} source={source}>
            <div class="level">
              <Level params={params} source={source} />
            </div>
          </WithReader>
        </>
      )}
    </WithSource>
  );
}
