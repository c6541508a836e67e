import type { VNode } from 'preact';
import type { InputSchema } from '../../registry/input-schema.js';
import { request } from '../api/client.js';
import { useLoad } from '../api/use-load.js';
import { href } from '../route.js';
import { NoSource, usePickedSource, useSources } from '../ui/source-picker.js';
import { Await, Empty } from '../ui/states.js';
import type { ViewProps } from '../view.js';
import { type ToolDescription, ToolForm } from './tool-form.js';

interface OpenApi {
  paths: Record<
    string,
    { post?: { summary: string; requestBody: { content: Record<string, { example?: { queries?: object[] } }> } } }
  >;
  components: { schemas: Record<string, InputSchema> };
}

async function loadTools(signal: AbortSignal): Promise<ToolDescription[]> {
  const { paths, components } = await request<OpenApi>('/openapi.json', { signal });
  const tools = Object.entries(components.schemas).flatMap(([name, schema]) => {
    const call = paths[`/tools/call/${name}`]?.post;
    const example = call?.requestBody.content['application/json']?.example?.queries?.[0] ?? {};
    return call ? [{ name, description: call.summary, schema, example }] : [];
  });
  return tools.sort((a, b) => a.name.localeCompare(b.name));
}

const reveal = (item: HTMLElement | null): void => void item?.scrollIntoView({ block: 'nearest' });

export function ToolsView({ params, status }: ViewProps): VNode {
  const sources = useSources(params).value;
  const source = usePickedSource(sources, params);
  const loaded = useLoad(loadTools, []);
  if (sources && params.source && !source) return <NoSource params={params} />;
  return (
    <Await loaded={loaded} doing="Listing the tools">
      {(tools) => {
        const tool = tools.find(({ name }) => name === (params.tool ?? 'explore'));
        return (
          <div class="with-side">
            <nav class="pane side" aria-label="Tools">
              <h2 class="label">Tools ({tools.length})</h2>
              {tools.map(({ name }) => (
                <a
                  key={name}
                  class="item mono"
                  href={href('tools', { source: params.source, tool: name })}
                  aria-current={name === tool?.name}
                  ref={name === tool?.name ? reveal : undefined}
                >
                  <span class="clip">{name}</span>
                </a>
              ))}
            </nav>
            {tool ? (
              <ToolForm
                key={`${tool.name} ${source?.path}`}
                tool={tool}
                params={params}
                status={status}
                sources={sources ?? []}
                source={source}
              />
            ) : (
              <Empty title={`No tool is named ${params.tool}`} />
            )}
          </div>
        );
      }}
    </Await>
  );
}
