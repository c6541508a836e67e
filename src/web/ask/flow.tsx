import type { VNode } from 'preact';
import type { Step } from '../../features/explore/answer.js';
import { PlaceLink, readerHref } from '../reader/places.js';
import { Badge } from '../ui/parts.js';

/** What leads from one step to the next: the line that does it, and the event, task or hook in between. */
function Hop({ from: { path, call }, to: { via, isPossible } }: { from: Step; to: Step }): VNode {
  return (
    <div class={isPossible ? 'hop possible' : 'hop'}>
      {call && (
        <a class="clip" href={readerHref({ path, line: call.line })}>
          <code>
            {call.line}: {call.text}
          </code>
        </a>
      )}
      {(via || isPossible) && (
        <span class="actions">
          {via && <Badge tone="busy">{via}</Badge>}
          {isPossible && <Badge tone="warn">possible</Badge>}
        </span>
      )}
    </div>
  );
}

export function Flow({ steps }: { steps: Step[] }): VNode {
  return (
    <section aria-label="Flow">
      <h2 class="label">Flow</h2>
      <ol class="card flush flow">
        {steps.map((step, position) => (
          <li key={position}>
            <PlaceLink name={step.name} path={step.path} line={step.line}>
              {step.route && step.route !== step.name && <span class="kind">{step.route}</span>}
            </PlaceLink>
            {steps[position + 1] && <Hop from={step} to={steps[position + 1]!} />}
          </li>
        ))}
      </ol>
    </section>
  );
}
