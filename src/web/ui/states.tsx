// The empty, loading and error states that every view shares.
import type { ComponentChildren, VNode } from 'preact';
import type { Loaded } from '../api/use-load.js';

export function Empty({ title, children }: { title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Failure({ message, retry }: { message: string; retry?: () => void }): VNode {
  return (
    <div class="notice bad" role="alert">
      <span>{message}</span>
      {retry && <button onClick={retry}>Try again</button>}
    </div>
  );
}

interface AwaitProps<Value> {
  loaded: Loaded<Value>;
  /** What is under way, such as "Reading the file". */
  doing: string;
  children(value: Value): ComponentChildren;
}

export function Await<Value>({ loaded: { value, error, retry }, doing, children }: AwaitProps<Value>): VNode {
  if (value !== undefined) return <>{children(value)}</>;
  if (error) return <Failure message={error.message} retry={retry} />;
  return (
    <p class="loading" role="status">
      {doing}…
    </p>
  );
}

/** A reply's caveats. Hints that end in a next call, or name its fields, are for agents: the page has links for those. */
export function Caveats({ hints }: { hints: string[] }): VNode {
  const caveats = hints.filter((hint) => !/\}$|max_tokens/.test(hint));
  return <>{caveats.length > 0 && <p class="notice caveats">{caveats.join('\n')}</p>}</>;
}
