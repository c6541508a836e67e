import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Source } from '../api/client.js';
import { isMany } from '../api/cluster.js';
import { go } from '../route.js';
import { SourcePicker, WithSource } from '../ui/source-picker.js';
import { QueryInput, takeQuery } from '../ui/query-input.js';
import { Empty } from '../ui/states.js';
import type { SourceProps, ViewProps } from '../view.js';
import { ClusterTextHits } from './cluster-text-hits.js';
import { ExploreAnswer } from './explore-answer.js';
import { WithReader } from '../reader/reader.js';
import { SearchHits } from './search-hits.js';
import { TextHits } from './text-hits.js';

const modes = [
  { name: 'explore', title: 'Explore', example: 'How is a failed request retried?', Answer: ExploreAnswer },
  { name: 'search', title: 'Search', example: 'A topic, a name or an error message', Answer: SearchHits },
  { name: 'text', title: 'Exact text', example: 'Text as the files have it', Answer: TextHits },
] as const;

function Ask({ params, source, sources }: SourceProps & { sources: Source[] }): VNode {
  const mode = modes.find(({ name }) => name === params.mode) ?? modes[0];
  const Answer = mode.name === 'text' && isMany(source) ? ClusterTextHits : mode.Answer;
  // Asking the same again is a new call, since the files may have changed.
  const [round, setRound] = useState(0);
  function ask(form: HTMLFormElement): void {
    const asked = { source: source.path, mode: String(new FormData(form).get('mode')), q: takeQuery(form) };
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
        <QueryInput params={params} name="q" label="Question" placeholder={mode.example} />
        <button class="primary">Ask</button>
      </form>
      <WithReader params={params} source={source}>
        <div class="pane">
          <div class="column" key={round}>
            {params.q?.trim() ? (
              <Answer params={params} source={source} />
            ) : (
              <Empty title={`Ask about ${source.name}`}>
                <p>
                  Explore gives the answer that an agent gets: the flow, the decisive source and further leads. Open any
                  result to follow its callers and callees.
                </p>
              </Empty>
            )}
          </div>
        </div>
      </WithReader>
    </>
  );
}

export function AskView({ params }: ViewProps): VNode {
  return (
    <WithSource params={params} takesMany>
      {(source, sources) => <Ask params={params} source={source} sources={sources} />}
    </WithSource>
  );
}
