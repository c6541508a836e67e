import type { VNode } from 'preact';
import { WithReader } from '../reader/reader.js';
import { go } from '../route.js';
import { QueryInput, takeQuery } from '../ui/query-input.js';
import { SourcePicker, WithSource } from '../ui/source-picker.js';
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
          <form
            class="toolbar"
            onSubmit={(event) => {
              event.preventDefault();
              go('map', { source: source.path, symbol: takeQuery(event.currentTarget).trim() });
            }}
          >
            <SourcePicker sources={sources} source={source} onPick={(path) => go('map', { source: path })} />
            <QueryInput
              params={params}
              name="symbol"
              label="Symbol"
              placeholder="A function or Class.method, to draw its callers and callees"
            />
            <button class="primary">Draw</button>
          </form>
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
