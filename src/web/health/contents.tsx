import type { VNode } from 'preact';
import type { GapGroup, IndexContents } from '../../snapshot/overview.js';
import { counted, formatBytes, formatCount } from '../ui/format.js';
import { Figures } from '../ui/parts.js';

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

function Gaps({ title, groups }: { title: string; groups: GapGroup[] }): VNode {
  return (
    <section class="gaps">
      <h2 class="label">{title}</h2>
      {groups.length === 0 && <p class="muted">None.</p>}
      {groups.map(({ reason, count, files }) => (
        <details key={reason}>
          <summary>
            {reason} <span class="muted">{counted(count, 'file')}</span>
          </summary>
          <ul tabIndex={0}>
            {files.map((file) => (
              <li key={file.path}>
                <span class="mono">{file.path}</span>{' '}
                {file.reason !== reason && <span class="muted">{file.reason}</span>}
              </li>
            ))}
            {count > files.length && <li class="muted">and {formatCount(count - files.length)} more</li>}
          </ul>
        </details>
      ))}
    </section>
  );
}

export function Contents({ contents }: { contents: IndexContents }): VNode {
  const { files, symbols, bytes, languages, skipped, partial } = contents;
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
        <Gaps title="Skipped files" groups={skipped} />
        <Gaps title="Partly parsed files" groups={partial} />
      </div>
    </>
  );
}
