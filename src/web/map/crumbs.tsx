import type { VNode } from 'preact';
import type { Source } from '../api/client.js';
import { href } from '../route.js';

export const folderHref = (source: Source, folder: string): string => href('map', { source: source.path, folder });

export const fileHref = (source: Source, path: string): string => href('map', { source: source.path, path });

/** The way back up from what is at `path`: the source, each folder, and with `endsInFile` that file. */
export function Crumbs({ source, path, endsInFile }: { source: Source; path: string; endsInFile?: boolean }): VNode {
  const names = path.split('/').slice(0, endsInFile ? undefined : -1);
  return (
    <nav class="crumbs" aria-label="Way back">
      <a href={folderHref(source, '')}>{source.name}</a>
      {names.map((name, position) => {
        const hrefOf = endsInFile && position === names.length - 1 ? fileHref : folderHref;
        return (
          <a key={position} href={hrefOf(source, names.slice(0, position + 1).join('/'))}>
            {name}
          </a>
        );
      })}
    </nav>
  );
}
