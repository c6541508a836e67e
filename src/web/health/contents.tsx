import type { VNode } from 'preact';
import type { GapGroup, IndexContents } from '../../snapshot/overview.js';
import { Anchor } from '../reader/places.js';
import { href, useRoute } from '../route.js';
import { counted, formatBytes, formatCount } from '../ui/format.js';
import { Figures } from '../ui/parts.js';
import { PlaceList } from '../ui/place-list.js';

const total = (groups: GapGroup[]): string => formatCount(groups.reduce((sum, { count }) => sum + count, 0));

function Languages({ languages }: Pick<IndexContents, 'languages'>): VNode {
  return (
    <section class="stack tight">
      <h2 class="label">Languages</h2>
      <div class="shares" aria-hidden="true">
        {languages.map(({ language, bytes }) => (
          <span key={language} style={{ flexGrow: bytes }} />
        ))}
      </div>
      <ul class="legend">
        {languages.map(({ language, files, bytes }) => (
          <li key={language}>
            {language}{' '}
            <span class="muted">
              {counted(files, 'file')}, {formatBytes(bytes)}
            </span>
          </li>
        ))}
      </ul>
    </section>
  );
}

interface ContentsProps {
  contents: IndexContents;
  /** Reads them again, with each list of files from an offset on. */
  read(offset: number, signal: AbortSignal): Promise<IndexContents>;
}

function Gaps({ title, kind, contents, read }: ContentsProps & { title: string; kind: 'skipped' | 'partial' }): VNode {
  const { params } = useRoute();
  return (
    <section class="gaps">
      <h2 class="label">{title}</h2>
      {contents[kind].length === 0 && <p class="muted">None.</p>}
      {contents[kind].map(({ reason, count, files }) => (
        <details key={reason} open={params[`rows.${reason}`] ? true : undefined}>
          <summary>
            {reason} <span class="muted">{counted(count, 'file')}</span>
          </summary>
          <PlaceList
            title={reason}
            rows={files}
            total={count}
            rest={async (offset, signal) =>
              (await read(offset, signal))[kind].find((each) => each.reason === reason)?.files ?? []
            }
            isUntitled
          >
            {(file) => {
              const detail = file.reason.replace(reason, '').trim();
              const line = /^at line (\d+)$/.exec(detail)?.[1];
              return (
                <a class="item" href={href('ask', { source: params.source, file: file.path, line, whole: 'file' })}>
                  <Anchor path={file.path} line={Number(line)} />
                  {!line && <span class="muted clip">{detail}</span>}
                </a>
              );
            }}
          </PlaceList>
        </details>
      ))}
    </section>
  );
}

export function Contents(props: ContentsProps): VNode {
  const { files, symbols, bytes, languages, skipped, partial } = props.contents;
  return (
    <>
      <Figures
        figures={{
          Files: formatCount(files),
          Symbols: formatCount(symbols),
          Size: formatBytes(bytes),
          Skipped: total(skipped),
          'Partly parsed': total(partial),
        }}
      />
      {languages.length > 0 && <Languages languages={languages} />}
      <div class="columns">
        <Gaps {...props} title="Skipped files" kind="skipped" />
        <Gaps {...props} title="Partly parsed files" kind="partial" />
      </div>
    </>
  );
}
