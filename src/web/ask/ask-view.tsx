import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Source } from '../api/client.js';
import { go } from '../route.js';
import { SourcePicker, WithSource } from '../ui/source-picker.js';
import { QueryInput } from '../ui/query-input.js';
import { Empty } from '../ui/states.js';
import type { SourceProps, ViewProps } from '../view.js';
import { ExploreAnswer } from './explore-answer.js';
import { Reader } from './reader.js';
import { SearchHits, TextHits } from './search-hits.js';

const modes = [
  { name: 'explore', title: 'Explore', example: 'How is a failed request retried?', Answer: ExploreAnswer },
  { name: 'search', title: 'Search', example: 'A topic, a name or an error message', Answer: SearchHits },
  { name: 'text', title: 'Exact text', example: 'Text as the files have it', Answer: TextHits },
] as const;

function Ask({ params, source, sources }: SourceProps & { sources: Source[] }): VNode {
  const mode = modes.find(({ name }) => name === params.mode) ?? modes[0];
  // Asking the same again is a new call, since the files may have changed.
  const [round, setRound] = useState(0);
  function ask(form: HTMLFormElement): void {
    const asked = {
      source: source.path,
      ...Object.fromEntries(new FormData(form) as Iterable<[string, string]>),
    } as typeof params;
    if (asked.q === params.q && asked.mode === mode.name) setRound(round + 1);
    go('ask', asked);
  }
  return (
    <>
      <form
        class="toolbar"
        role="search"
        onSubmit={(event) => {
          event.preventDefault();
          ask(event.currentTarget);
        }}
      >
        <SourcePicker
          sources={sources}
          source={source}
          onPick={(path) => go('ask', { source: path, mode: params.mode, q: params.q })}
        />
        <div class="segments" role="radiogroup" aria-label="Kind of question">
          {modes.map(({ name, title }) => (
            <label key={name}>
              <input
                type="radio"
                name="mode"
                value={name}
                checked={name === mode.name}
                onChange={(event) => ask(event.currentTarget.form!)}
              />
              {title}
            </label>
          ))}
        </div>
        <QueryInput value={params.q} label="Question" placeholder={mode.example} />
        <button class="primary">Ask</button>
      </form>
      <div class="split">
        <div class="pane">
          <div class="column" key={round}>
            {params.q ? (
              <mode.Answer params={params} source={source} />
            ) : (
              <Empty title={`Ask about ${source.name}`}>
                <p>
                  Explore gives the answer that an agent gets: the call path, the decisive source and further leads.
                  Open any result to follow its callers and callees.
                </p>
              </Empty>
            )}
          </div>
        </div>
        {params.file && <Reader params={params} source={source} />}
      </div>
    </>
  );
}

export function AskView({ params }: ViewProps): VNode {
  return (
    <WithSource params={params}>
      {(source, sources) => <Ask params={params} source={source} sources={sources} />}
    </WithSource>
  );
}
