import type { ComponentChildren, VNode } from 'preact';
import type { ServerStatus } from '../../http/status-routes.js';
import type { UpstreamFamily } from '../../platform/upstreams.js';
import { counted, fileName, formatClock, formatCount } from '../ui/format.js';
import { Badge } from '../ui/parts.js';

const serverTones = { loading: 'busy', busy: 'busy', idle: 'good', exited: 'bad' } as const;
const breakerTones = { closed: 'good', 'half-open': 'warn', open: 'bad' } as const;
const familyNames: Record<UpstreamFamily, string> = {
  github: 'GitHub',
  package: 'Package registries',
  lsp: 'Language servers',
  local: 'Local programs',
  model: 'Model endpoints',
};

function Panel({ title, none, children }: { title: string; none: string; children: ComponentChildren[] }): VNode {
  return (
    <section class="card stack tight" aria-label={title}>
      <h2 class="label">{title}</h2>
      {children.length > 0 ? <ul class="stack tight">{children}</ul> : <p class="muted">{none}</p>}
    </section>
  );
}

export function Upstreams({ status: { languageServers, circuits, githubQuotas } }: { status: ServerStatus }): VNode {
  return (
    <div class="columns">
      <Panel title="Language servers" none="None is running. One starts with the first call that needs it.">
        {languageServers.map(({ name, folder, state, problem }) => (
          <li key={name + folder}>
            <div class="spread">
              <span class="clip" title={folder}>
                {name} <span class="muted">{fileName(folder)}</span>
              </span>
              <Badge tone={serverTones[state]}>{state}</Badge>
            </div>
            {problem && <p class="muted">{problem}</p>}
          </li>
        ))}
      </Panel>
      <Panel title="Circuit breakers" none="No upstream has been called yet.">
        {Object.entries(circuits).map(([family, { state, failures }]) => (
          <li key={family} class="spread">
            <span>
              {familyNames[family as UpstreamFamily]} <span class="muted">{counted(failures, 'fault')}</span>
            </span>
            <Badge tone={breakerTones[state]}>{state}</Badge>
          </li>
        ))}
      </Panel>
      <Panel title="GitHub quota" none="Unknown until GitHub has been called.">
        {githubQuotas.map(({ resource, remaining, limit, resetsAt }) => (
          <li key={resource}>
            <div class="spread">
              <span>{resource.replace('_', ' ')}</span>
              <span>
                {formatCount(remaining)} of {formatCount(limit)} left
              </span>
            </div>
            <progress aria-label={`Quota left for ${resource}`} max={limit} value={remaining} />
            <p class="muted">
              {resetsAt > Date.now() ? 'Resets' : 'Out of date: it was reset'} at {formatClock(resetsAt)}
            </p>
          </li>
        ))}
      </Panel>
    </div>
  );
}
