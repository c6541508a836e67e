import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { AskView } from './ask/ask-view.js';
import { ConnectionBadge, ConnectionNotice, useConnection } from './connection.js';
import { ToolsView } from './forms/tools-view.js';
import { SourcesView } from './health/sources-view.js';
import { MapView } from './map/map-view.js';
import { ReviewView } from './review/review-view.js';
import { href, type Params, useRoute } from './route.js';
import { RoutesView } from './routes/routes-view.js';
import { TrailView } from './trail/trail-view.js';
import { Await, Empty, Failure } from './ui/states.js';
import { ThemeButton } from './ui/theme.js';

const views = [
  { name: 'trail', title: 'Trail', View: TrailView },
  { name: 'sources', title: 'Sources', View: SourcesView },
  { name: 'ask', title: 'Ask', View: AskView },
  { name: 'map', title: 'Map', View: MapView },
  { name: 'routes', title: 'Routes', View: RoutesView },
  { name: 'review', title: 'Review', View: ReviewView },
  { name: 'tools', title: 'Tools', View: ToolsView },
] as const;

/** How each view was left, so that its tab leads back there. */
const lastSeen = new Map<string, Params>();

function tabHref(name: string, isShown: boolean, { source }: Params): string {
  const last = lastSeen.get(name);
  return href(
    name,
    !isShown && (!last?.source || !source || last.source === source) ? { source, ...last } : { source },
  );
}

function SignedOut({ wasSignedIn }: { wasSignedIn: boolean }): VNode {
  return (
    <Empty title="Sign in to see what your agents saw">
      {wasSignedIn && <p>Your sign-in has ended, as it does when the server restarts.</p>}
      <p>This server answers its owner alone. Run this in a terminal, and it opens the page signed in:</p>
      <code class="command">code-research open</code>
    </Empty>
  );
}

export function App({ signInProblem }: { signInProblem?: string }): VNode {
  const { view, params } = useRoute();
  const shown = views.find(({ name }) => name === view) ?? views[0];
  const connection = useConnection();
  const isSignedOut = connection.state === 'signed out';
  useEffect(() => void (document.title = `${shown.title} · code-research`), [shown]);
  lastSeen.set(shown.name, params);

  return (
    <>
      <header class="top">
        <span class="brand">
          <img src="/assets/icon.svg" alt="" width="22" height="22" />
          <span>code-research</span>
        </span>
        <nav aria-label="Views" hidden={isSignedOut}>
          {views.map(({ name, title }) => (
            <a
              key={name}
              href={tabHref(name, name === shown.name, params)}
              aria-current={name === shown.name && 'page'}
            >
              {title}
            </a>
          ))}
        </nav>
        <span class="keys muted" hidden={isSignedOut}>
          <kbd>/</kbd> search <kbd>↑</kbd>
          <kbd>↓</kbd> rows <kbd>Shift</kbd> lists <kbd>Esc</kbd> close
        </span>
        <span class="connection">
          <ConnectionBadge {...connection} />
        </span>
        <ThemeButton />
      </header>
      <main>
        {signInProblem && !connection.value?.isOwner && <Failure message={signInProblem} />}
        <ConnectionNotice {...connection} />
        {isSignedOut ? (
          <SignedOut wasSignedIn={!!connection.value} />
        ) : (
          <Await loaded={connection} doing="Connecting">
            {(status) => <shown.View key={`${status.startedAt} ${status.isOwner}`} params={params} status={status} />}
          </Await>
        )}
      </main>
    </>
  );
}
