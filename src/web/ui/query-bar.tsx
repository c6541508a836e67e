import type { VNode } from 'preact';
import type { Source } from '../api/client.js';
import { go } from '../route.js';
import type { SourceProps } from '../view.js';
import { type InputProps, QueryInput, takeQuery } from './query-input.js';
import { SourcePicker } from './source-picker.js';

interface BarProps extends SourceProps, InputProps {
  view: string;
  sources: Source[];
  /** The text of its button. */
  action: string;
  /** The same text was sent again, which leaves the address as it is. */
  onRepeat?(): void;
}

/** The top of a view that takes a source and one text. */
export function QueryBar({ view, source, sources, action, onRepeat, ...input }: BarProps): VNode {
  function submit(event: SubmitEvent): void {
    event.preventDefault();
    const text = takeQuery(event.currentTarget as HTMLFormElement).trim();
    if (text === (input.params[input.name] ?? '')) onRepeat?.();
    go(view, { source: source.path, [input.name]: text });
  }
  return (
    <form class="toolbar" onSubmit={submit}>
      <SourcePicker sources={sources} source={source} onPick={(path) => go(view, { source: path })} />
      <QueryInput {...input} />
      <button class="primary">{action}</button>
    </form>
  );
}
