import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { ServerStatus } from '../http/status-routes.js';
import { ApiError, request } from './api/client.js';
import { useLoad } from './api/use-load.js';
import { AskView } from './ask/ask-view.js';
import { MapView } from './map/map-view.js';
import { href, useRoute } from './route.js';
import { SourcesView } from './health/sources-view.js';
import { ToolsView } from './forms/tools-view.js';
import { TrailView } from './trail/trail-view.js';
import { Badge } from './ui/parts.js';
import { Await, Empty, Failure } from './ui/states.js';
import { ThemeButton } from './ui/theme.js';

const POLL_MS = 2000;

const views = [
  { name: 'trail', title: 'Trail', View: TrailView },
  { name: 'sources', title: 'Sources', View: SourcesView },
  { name: 'ask', title: 'Ask', View: AskView },
  { name: 'map', title: 'Map', View: MapView },
  { name: 'tools', title: 'Tools', View: ToolsView },
] as const;

function SignedOut(): VNode {
  return (
    <Empty title="Sign in to see what your agents saw">
      <p>This server answers its owner alone. Run this in a terminal, and it opens the page signed in:</p>
      <code class="command">code-research open</code>
    </Empty>
  );
}

export function App({ signInProblem }: { signInProblem?: string }): VNode {
  const { view, params } = useRoute();
  const shown = views.find(({ name }) => name === view) ?? views[0];
  const loaded = useLoad((signal) => request<ServerStatus>('/status', { signal }), [], POLL_MS);
  const { value, error } = loaded;
  const isSignedOut = error instanceof ApiError && error.status === 401;
  useEffect(() => void (document.title = `${shown.title} · code-research`), [shown]);

  return (
    <>
      <header class="top">
        <span class="brand">
          <img src="/assets/icon.svg" alt="" width="22" height="22" />
          <span>code-research</span>
        </span>
        <nav aria-label="Views" hidden={isSignedOut}>
          {views.map(({ name, title }) => (
            <a key={name} href={href(name, { source: params.source })} aria-current={name === shown.name && 'page'}>
              {title}
            </a>
          ))}
        </nav>
        <span class="connection">
          {error && <Badge tone={isSignedOut ? 'plain' : 'bad'}>{isSignedOut ? 'Signed out' : 'Offline'}</Badge>}
          {value && !error && <Badge tone="good">{value.isOwner ? 'Live, as the owner' : 'Live'}</Badge>}
        </span>
        <ThemeButton />
      </header>
      {signInProblem && !value?.isOwner && <Failure message={signInProblem} />}
      {value && error && !isSignedOut && <Failure message={error.message} />}
      <main>
        {isSignedOut ? (
          <SignedOut />
        ) : (
          <Await loaded={loaded} doing="Connecting">
            {(status) => <shown.View key={`${status.startedAt} ${status.isOwner}`} params={params} status={status} />}
          </Await>
        )}
      </main>
    </>
  );
}
