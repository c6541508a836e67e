import type { VNode } from 'preact';
import type { Answer, Span } from '../../features/explore/answer.js';
import { callTool } from '../api/client.js';
import { pathIn } from '../api/cluster.js';
import { useLoad } from '../api/use-load.js';
import { fileName } from '../ui/format.js';
import { Await, Caveats, Empty } from '../ui/states.js';
import type { SourceProps } from '../view.js';
import { Excerpts } from './excerpts.js';
import { Flow } from './flow.js';
import { PlaceLink } from '../reader/places.js';

function bySymbol(spans: Span[]): Span[][] {
  return [...Map.groupBy(spans, ({ path, of }) => `${path}:${of.startLine}`).values()];
}

const placed = <Part extends Pick<Span, 'path' | 'dataSource'>>(parts: Part[]): Part[] =>
  parts.map((part) => ({ ...part, path: pathIn(part) }));

function Found({ flow, unjoined, spans, leads }: Answer): VNode {
  return (
    <>
      {flow.length > 0 && <Flow steps={flow} />}
      {unjoined && (
        <p class="notice">
          No flow was found from {unjoined[0]} to {unjoined[1]}.
        </p>
      )}
      {bySymbol(spans).map((group) => {
        const { path, of, startLine } = group[0]!;
        const pieces = group.map(({ source, ...span }) => ({ ...span, text: source }));
        const name = of.kind === 'text' ? fileName(path) : of.name;
        return (
          <Excerpts
            key={`${path}:${startLine}`}
            path={path}
            line={startLine}
            name={name}
            kind={of.kind}
            pieces={pieces}
          />
        );
      })}
      {leads.length > 0 && (
        <section aria-label="Leads">
          <h2 class="label">Leads</h2>
          <div class="card flush">
            {leads.map(({ name, path, startLine, line = startLine, text, note = text }) => (
              <PlaceLink key={`${path}:${line}`} name={name} path={path} line={line}>
                {note && <span class="muted clip">{note}</span>}
              </PlaceLink>
            ))}
          </div>
        </section>
      )}
    </>
  );
}

export function ExploreAnswer({ source, params }: SourceProps): VNode {
  const query = { question: params.q, path: source.path };
  const loaded = useLoad((signal) => callTool('explore', query, { source, signal, isAsked: true }), [query]);
  return (
    <Await loaded={loaded} doing="Exploring">
      {({ data, hints }) => (
        <>
          {data.evidence === 'none' && <Empty title="Nothing found" />}
          <Caveats hints={data.evidence === 'weak' ? ['The evidence is weak.', ...hints] : hints} />
          <Found {...data} flow={placed(data.flow)} spans={placed(data.spans)} leads={placed(data.leads)} />
        </>
      )}
    </Await>
  );
}
