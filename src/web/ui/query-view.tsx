import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Source } from '../api/client.js';
import { WithReader } from '../reader/reader.js';
import { go } from '../route.js';
import type { SourceProps } from '../view.js';
import { type InputProps, QueryInput, takeQuery } from './query-input.js';
import { SourcePicker, WithSource } from './source-picker.js';

interface QueryViewProps extends InputProps {
  view: string;
  /** The text of its button. */
  action: string;
  /** The class of the box that holds the answer. */
  frame: string;
  children(view: SourceProps): ComponentChildren;
}

/** A view that takes a source and one text, with its answer below them and the reader beside that. */
export function QueryView({ view, action, frame, children, ...input }: QueryViewProps): VNode {
  const { params, name } = input;
  // Sending the same text again leaves the address as it is, though the files may have changed.
  const [round, setRound] = useState(0);
  function submit(event: SubmitEvent, source: Source): void {
    event.preventDefault();
    const text = takeQuery(event.currentTarget as HTMLFormElement).trim();
    if (text === (params[name] ?? '')) setRound(round + 1);
    go(view, { source: source.path, [name]: text });
  }
  return (
    <WithSource params={params}>
      {(source, sources) => (
        <>
          <form class="toolbar" onSubmit={(event) => submit(event, source)}>
            <SourcePicker sources={sources} source={source} onPick={(path) => go(view, { source: path })} />
            <QueryInput {...input} />
            <button class="primary">{action}</button>
          </form>
          <WithReader params={params} source={source}>
            <div class={frame} key={round}>
              {children({ params, source })}
            </div>
          </WithReader>
        </>
      )}
    </WithSource>
  );
}
