import type { VNode } from 'preact';
import { curlCommand } from '../forms/curl.js';
import { href } from '../route.js';
import { CopyButton } from '../ui/parts.js';
import { Empty } from '../ui/states.js';
import type { ViewProps } from '../view.js';

export function OwnerNote(): VNode {
  return (
    <p class="muted">
      Calls from the CLI, over MCP on stdio or with the owner's token are shown to the owner alone. To see them, run{' '}
      <code>code-research open</code>.
    </p>
  );
}

/** What an empty trail says. */
export function FirstSteps({ params, status }: ViewProps): VNode {
  const body = { question: 'Where does the program start?' };
  const call = status.isOpen
    ? curlCommand({ path: '/tools/call/explore?format=text', headers: {}, body })
    : `code-research explore "${body.question}"`;
  return (
    <Empty title="No calls yet">
      <p>Each call that an agent makes appears here as it happens. This connects the agents that you have:</p>
      <code class="command">code-research install</code>
      <p>
        Or make a call yourself, in a terminal or on <a href={href('ask', { source: params.source })}>the Ask view</a>:
      </p>
      <code class="command">{call}</code>
      <CopyButton label="Copy the call" text={() => call} />
      {!status.isOwner && <OwnerNote />}
    </Empty>
  );
}
