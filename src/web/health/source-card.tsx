import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { SourceStatus } from '../../http/status-routes.js';
import type { IndexContents } from '../../snapshot/overview.js';
import { callTool, request } from '../api/client.js';
import { useLoad } from '../api/use-load.js';
import { href } from '../route.js';
import { formatCount } from '../ui/format.js';
import { Badge, type Tone } from '../ui/parts.js';
import { Await, Failure } from '../ui/states.js';
import { Contents } from './contents.js';

const badges: Record<SourceStatus['index']['status'], [Tone, string]> = {
  none: ['plain', 'No index'],
  stored: ['plain', 'On disk'],
  indexing: ['busy', 'Indexing'],
  ready: ['good', 'Ready'],
  failed: ['bad', 'Failed'],
  missing: ['bad', 'Missing'],
};

export function IndexBadge({ index }: Pick<SourceStatus, 'index'>): VNode {
  const [tone, text] = badges[index.status];
  return <Badge tone={tone}>{index.status === 'indexing' ? `${text} ${index.percent}%` : text}</Badge>;
}

function ReadyIndex({ path, generation }: { path: string; generation: number }): VNode {
  const read = (offset: number, signal: AbortSignal): Promise<IndexContents> =>
    request(`/status/index?source=${encodeURIComponent(path)}&offset=${offset}`, { signal });
  const loaded = useLoad((signal) => read(0, signal), [path, generation]);
  return (
    <Await loaded={loaded} doing="Reading the index">
      {(contents) => <Contents contents={contents} read={read} />}
    </Await>
  );
}

function IndexState({ source }: { source: SourceStatus }): VNode {
  const { index, path } = source;
  const [attempt, setAttempt] = useState<{ error?: string }>();
  function build(): void {
    setAttempt({});
    callTool('smart_index', { path }, { source }).then(
      () => setAttempt(undefined),
      (error: Error) => setAttempt({ error: error.message }),
    );
  }

  if (index.status === 'ready') return <ReadyIndex path={path} generation={index.generation} />;
  if (index.status === 'failed') return <Failure message={`Indexing failed: ${index.error}`} retry={build} />;
  if (index.status === 'missing') {
    return (
      <Failure message={`The folder is gone. Restore it, or run "code-research sources remove ${source.name}".`} />
    );
  }
  if (index.status === 'indexing') {
    return (
      <div class="stack">
        <progress aria-label="Index progress" max={100} value={index.percent} />
        <p class="muted">
          {formatCount(index.done)} of {formatCount(index.total)} files. Text search and reading work meanwhile.
        </p>
      </div>
    );
  }
  if (attempt?.error) return <Failure message={attempt.error} retry={build} />;
  const isStored = index.status === 'stored';
  return (
    <div class="notice">
      <span>
        {isStored ? 'The index is on disk and not loaded.' : 'There is no index yet.'} The first call that needs it{' '}
        {isStored ? 'loads' : 'builds'} it.
      </span>
      <button disabled={!!attempt} onClick={build}>
        {isStored ? 'Load it now' : 'Index now'}
      </button>
    </div>
  );
}

export function SourceCard({ source }: { source: SourceStatus }): VNode {
  const { name, path, isProject, trusted, workspaces, index } = source;
  const facts = [
    isProject ? 'A project that your agents worked in' : 'A named source',
    trusted && 'trusted',
    workspaces.length > 0 && `in ${workspaces.join(', ')}`,
  ];
  return (
    <section class="card stack" aria-label="Index">
      <header class="spread">
        <div>
          <h1>
            {name} <IndexBadge index={index} />
          </h1>
          <p class="muted">
            <span class="mono">{path}</span> · {facts.filter(Boolean).join(' · ')}
          </p>
        </div>
        <div class="actions">
          <a class="button" href={href('ask', { source: path })}>
            Ask
          </a>
          <a class="button" href={href('map', { source: path })}>
            Map
          </a>
        </div>
      </header>
      <IndexState source={source} />
    </section>
  );
}
