import type { VNode } from 'preact';
import { go, href } from '../route.js';
import { SourcePicker, WithSource } from '../ui/source-picker.js';
import { QueryInput } from '../ui/query-input.js';
import type { ViewProps } from '../view.js';
import { ModuleMap } from './module-map.js';
import { SymbolMap } from './symbol-map.js';

export function MapView({ params }: ViewProps): VNode {
  return (
    <WithSource params={params}>
      {(source, sources) => (
        <>
          <form
            class="toolbar"
            onSubmit={(event) => {
              event.preventDefault();
              go('map', { source: source.path, symbol: String(new FormData(event.currentTarget).get('q')).trim() });
            }}
          >
            <SourcePicker sources={sources} source={source} onPick={(path) => go('map', { source: path })} />
            {(params.symbol ?? params.folder) && (
              <a class="button" href={href('map', { source: source.path })}>
                Whole repository
              </a>
            )}
            <QueryInput
              value={params.symbol}
              label="Symbol"
              placeholder="A function or Class.method, to draw its callers and callees"
            />
            <button class="primary">Draw</button>
          </form>
          {params.symbol ? (
            <SymbolMap params={params} source={source} />
          ) : (
            <ModuleMap params={params} source={source} />
          )}
        </>
      )}
    </WithSource>
  );
}
