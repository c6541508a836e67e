import type { ComponentChildren, VNode } from 'preact';
import type { SourceList } from '../../http/status-routes.js';
import { request, type Source } from '../api/client.js';
import { type Loaded, useLoad } from '../api/use-load.js';
import type { Params } from '../route.js';
import { Await, Empty } from './states.js';

export function useSources(pollMs?: number): Loaded<SourceList> {
  return useLoad((signal) => request<SourceList>('/status/sources', { signal }), [], pollMs);
}

export function pickedSource(sources: Source[], params: Params): Source | undefined {
  return params.source ? sources.find(({ path }) => path === params.source) : sources[0];
}

export function NoSources(): VNode {
  return (
    <Empty title="No sources yet">
      <p>Projects appear here once your agent has worked in them. To name one now:</p>
      <code class="command">code-research sources add &lt;folder&gt;</code>
    </Empty>
  );
}

interface PickerProps {
  sources: Source[];
  source?: Source;
  onPick(path: string): void;
}

export function SourcePicker({ sources, source, onPick }: PickerProps): VNode {
  return (
    <select aria-label="Source" value={source?.path} onChange={(event) => onPick(event.currentTarget.value)}>
      {sources.map(({ name, path }) => (
        <option key={path} value={path}>
          {name}
        </option>
      ))}
    </select>
  );
}

interface WithSourceProps {
  params: Params;
  children(source: Source, sources: Source[]): ComponentChildren;
}

/** For a view that can do nothing without a source. */
export function WithSource({ params, children }: WithSourceProps): VNode {
  return (
    <Await loaded={useSources()} doing="Listing the sources">
      {({ sources }) => {
        const source = pickedSource(sources, params);
        if (source) return children(source, sources);
        if (sources.length === 0) return <NoSources />;
        return (
          <Empty title="That source is not here">
            <p>
              This server does not show you {params.source}. <a href="#/sources">See the sources.</a>
            </p>
          </Empty>
        );
      }}
    </Await>
  );
}
