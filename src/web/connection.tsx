// Whether the server answers, and what to do if it does not.
import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { ServerStatus } from '../http/status-routes.js';
import { ApiError, request } from './api/client.js';
import { type Loaded, useLoad } from './api/use-load.js';
import { formatClock, shellWord } from './ui/format.js';
import { Badge } from './ui/parts.js';
import { Failure } from './ui/states.js';

const POLL_MS = 2000;
const PATIENCE_MS = 5000;

export interface Connection extends Loaded<ServerStatus> {
  /** `silent` if it holds the port and does not reply. */
  state: 'live' | 'silent' | 'offline' | 'signed out';
  /** Whether another server has taken the place of the one that the page first saw. */
  isRestarted: boolean;
}

async function loadStatus(signal: AbortSignal): Promise<ServerStatus> {
  const late = AbortSignal.timeout(PATIENCE_MS);
  return request<ServerStatus>('/status', { signal: AbortSignal.any([signal, late]) }).catch((error: unknown) =>
    Promise.reject(late.aborted ? late.reason : error),
  );
}

function stateOf(error?: Error): Connection['state'] {
  if (!error) return 'live';
  if (error.name === 'TimeoutError') return 'silent';
  return error instanceof ApiError && error.status === 401 ? 'signed out' : 'offline';
}

export function useConnection(): Connection {
  const loaded = useLoad(loadStatus, [], POLL_MS);
  const firstStart = useRef<number | undefined>(undefined);
  firstStart.current ??= loaded.value?.startedAt;
  return { ...loaded, state: stateOf(loaded.error), isRestarted: firstStart.current !== loaded.value?.startedAt };
}

export function ConnectionBadge({ state, value }: Connection): VNode | undefined {
  if (state === 'signed out') return <Badge tone="plain">Signed out</Badge>;
  if (state === 'silent') return <Badge tone="warn">Not answering</Badge>;
  if (state === 'offline') return <Badge tone="bad">Offline</Badge>;
  return value && <Badge tone="good">{value.isOwner ? 'Live, as the owner' : 'Live'}</Badge>;
}

export function ConnectionNotice({ state, value, isRestarted }: Connection): VNode | undefined {
  if (!value || state === 'signed out') return undefined;
  if (state === 'silent')
    return <Failure message="The server has stopped answering: it is paused or very busy. What you see may be old." />;
  if (state === 'offline') {
    return (
      <div class="notice bad" role="alert">
        <span>
          The server does not answer. To start it as it was
          {value.restart.includes('--host') && ', with the same CODE_RESEARCH_TOKEN'}:{' '}
          <code class="selectable">{['code-research', ...value.restart.map(shellWord)].join(' ')}</code>
        </span>
      </div>
    );
  }
  return isRestarted ? (
    <p class="notice" role="status">
      The server restarted at {formatClock(value.startedAt)}. The calls before that, and any sign-in, went with it.
    </p>
  ) : undefined;
}
