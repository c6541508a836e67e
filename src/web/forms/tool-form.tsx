import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { ServerStatus } from '../../http/status-routes.js';
import type { InputSchema } from '../../registry/input-schema.js';
import { PAGE_CALLER, projectHeader, send, type Source } from '../api/client.js';
import { useLoad } from '../api/use-load.js';
import { amend, go, type Params } from '../route.js';
import { formatDuration } from '../ui/format.js';
import { CopyButton } from '../ui/parts.js';
import { Reply } from '../ui/reply.js';
import { SourcePicker } from '../ui/source-picker.js';
import { Await, Empty } from '../ui/states.js';
import { curlCommand, type ToolRequest } from './curl.js';
import { Field, valueOf } from './field.js';

export interface ToolDescription {
  name: string;
  description: string;
  schema: InputSchema;
  example: object;
}

interface FormProps {
  tool: ToolDescription;
  params: Params;
  status: ServerStatus;
  sources: Source[];
  source?: Source;
}

/** The field that says where a tool looks, which starts as the picked source. A GitHub tool's `path` is not one. */
function whereToLook({ properties }: InputSchema, source?: Source): Record<string, string> {
  const name = ['data_source', 'data_sources', 'path'].find((field) => field in properties);
  if (!name || !source || 'owner' in properties) return {};
  return { [name]: properties[name]?.type === 'array' ? JSON.stringify([source.path]) : source.path };
}

interface OutcomeProps {
  sent: ToolRequest;
  round: number;
  onReply(): void;
}

function Outcome({ sent: { path, headers, body }, round, onReply }: OutcomeProps): VNode {
  async function run(signal: AbortSignal): Promise<{ title: string; text: string }> {
    const started = performance.now();
    const response = await send(path, { body, headers: { ...headers, ...PAGE_CALLER }, signal });
    const text = await response.text();
    return {
      title: `${response.status} ${response.statusText} in ${formatDuration(performance.now() - started)}`,
      text,
    };
  }
  const loaded = useLoad(run, [round]);
  useEffect(() => void (loaded.value && onReply()), [loaded.value]);
  return (
    <Await loaded={loaded} doing="Running">
      {(reply) => <Reply {...reply} />}
    </Await>
  );
}

/** In the address a field is `.name=:text`, where the colon keeps a field that was emptied from being dropped. */
function typedIn(params: Params): Record<string, string> {
  const fields = Object.entries(params).filter(([name]) => name.startsWith('.'));
  return Object.fromEntries(fields.map(([name, text = '']) => [name.slice(1), text.slice(1)]));
}

export function ToolForm({ tool, params, status, sources, source }: FormProps): VNode {
  const { name, description, schema, example } = tool;
  const format = params.format === 'json' ? 'json' : 'text';
  const [run, setRun] = useState<{ sent: ToolRequest; round: number }>();
  // In a narrow window the reply is below the form, and out of sight.
  const replyPane = useRef<HTMLDivElement>(null);
  const suggested = whereToLook(schema, source);
  const texts = { ...suggested, ...typedIn(params) };
  const unplaced = Object.fromEntries(Object.keys(suggested).map((field) => [`.${field}`, undefined]));
  const filled = Object.entries(schema.properties).filter(([field]) => texts[field]);
  const request: ToolRequest = {
    path: `/tools/call/${name}?format=${format}`,
    headers: projectHeader(source),
    body: { queries: [Object.fromEntries(filled.map(([field, type]) => [field, valueOf(texts[field]!, type)]))] },
  };
  const needsToken = !status.isOpen || source?.isProject;
  return (
    <div class="workbench">
      <form
        class="pane stack"
        aria-label={name}
        onSubmit={(event) => {
          event.preventDefault();
          setRun({ sent: request, round: (run?.round ?? 0) + 1 });
        }}
      >
        <header class="stack tight">
          <div class="spread">
            <h1 class="name">{name}</h1>
            {sources.length > 0 && (
              <SourcePicker
                sources={sources}
                source={source}
                onPick={(path) => go('tools', { ...params, ...unplaced, source: path })}
              />
            )}
          </div>
          <p class="muted">{description}</p>
        </header>
        {Object.entries(schema.properties).map(([field, type]) => (
          <Field
            key={field}
            name={field}
            schema={type}
            isRequired={!!schema.required?.includes(field)}
            example={(example as Record<string, unknown>)[field]}
            value={texts[field]}
            onChange={(text) => amend({ [`.${field}`]: `:${text}` })}
          />
        ))}
        <footer class="actions">
          <button class="primary">Run</button>
          <select
            aria-label="Reply format"
            value={format}
            onChange={(event) => amend({ format: event.currentTarget.value })}
          >
            <option value="text">As text</option>
            <option value="json">As JSON</option>
          </select>
          <CopyButton
            label="Copy as curl"
            text={() => curlCommand(request, needsToken ? status.tokenFile : undefined)}
          />
        </footer>
      </form>
      <div class="pane" aria-live="polite" tabIndex={0} ref={replyPane}>
        {run ? (
          <Outcome {...run} onReply={() => replyPane.current?.scrollIntoView()} />
        ) : (
          <Empty title="Nothing has run yet">
            <p>The reply appears here, as an agent would get it.</p>
          </Empty>
        )}
      </div>
    </div>
  );
}
