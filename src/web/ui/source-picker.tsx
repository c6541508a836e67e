import type { ComponentChildren, VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { SourceList } from '../../http/status-routes.js';
import { request, type Source } from '../api/client.js';
import { clusterSource, isInCluster, isMany, useCluster, WHOLE_CLUSTER } from '../api/cluster.js';
import { type Loaded, useLoad } from '../api/use-load.js';
import { amend, type Params } from '../route.js';
import { tellingEnd } from './format.js';
import { Await, Empty } from './states.js';

/** `watched` is the path of a source whose index should catch up with the disk. */
export async function loadSources(signal: AbortSignal, watched = ''): Promise<SourceList> {
  const { sources } = await request<SourceList>(`/status/sources?watch=${encodeURIComponent(watched)}`, { signal });
  // A named source is called so in commands. A project has only its folder's name, which another may share.
  const paths = sources.map(({ path }) => path);
  return { sources: sources.map((each) => (each.isProject ? { ...each, name: tellingEnd(each.path, paths) } : each)) };
}

/** The local ones, and the cluster's once it has answered. One of those that the address names is there at once. */
export function useSources({ source: named }: Params): Loaded<Source[]> {
  const local = useLoad((signal) => loadSources(signal), []);
  const cluster = useCluster();
  const listed = cluster.value?.repositories.map(({ source }) => source) ?? [];
  const remote = new Set([
    ...(listed.length > 0 ? [WHOLE_CLUSTER] : []),
    ...listed,
    ...(isInCluster(named) ? [named!] : []),
  ]);
  const value = local.value && [...local.value.sources, ...[...remote].map(clusterSource)];
  const isAwaited = value?.length === 0 && !cluster.value && !cluster.error;
  return { ...local, value: isAwaited ? undefined : value };
}

/** The first source is written into the address, since the order changes as agents work. */
export function usePickedSource<Each extends Source>(sources: Each[] | undefined, params: Params): Each | undefined {
  const source = params.source ? sources?.find(({ path }) => path === params.source) : sources?.[0];
  useEffect(() => void (source && !params.source && amend({ source: source.path })), [source?.path, params]);
  return source;
}

/** For when no source could be picked. */
export function NoSource({ params }: { params: Params }): VNode {
  return params.source ? (
    <Empty title="That source is not here">
      <p>
        This server does not show you {params.source}. <a href="#/sources">See the sources.</a>
      </p>
    </Empty>
  ) : (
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
  /** Whether the view can search many repositories at once. */
  takesMany?: boolean;
  children(source: Source, sources: Source[]): ComponentChildren;
}

/** For a view that can do nothing without a source. */
export function WithSource({ params, takesMany, children }: WithSourceProps): VNode {
  const loaded = useSources(params);
  const source = usePickedSource(loaded.value, params);
  return (
    <Await loaded={loaded} doing="Listing the sources">
      {(sources) => {
        if (!source) return <NoSource params={params} />;
        if (takesMany) return children(source, sources);
        if (!isMany(source))
          return children(
            source,
            sources.filter((each) => !isMany(each)),
          );
        return (
          <Empty title="This view shows one repository">
            <SourcePicker sources={sources} source={source} onPick={(path) => amend({ source: path })} />
          </Empty>
        );
      }}
    </Await>
  );
}
