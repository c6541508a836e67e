import type { VNode } from 'preact';
import type { Source } from '../api/client.js';
import { select, sqlText } from '../api/sql.js';
import { type Loaded, useLoad } from '../api/use-load.js';
import { counted } from '../ui/format.js';
import { PlaceList } from '../ui/place-list.js';
import { Await } from '../ui/states.js';
import { fileHref, folderHref } from './crumbs.js';

const FIRST_ENTRIES = 30;
const PAGE_ENTRIES = 500;

interface Entry {
  /** A folder's ends in a slash. */
  name: string;
  files: number;
  lines: number | null;
  total: number;
}

export interface Contents {
  source: Source;
  prefix: string;
  first: Loaded<Entry[]>;
}

async function entriesOf(source: Source, prefix: string, offset: number, signal: AbortSignal): Promise<Entry[]> {
  const statement = `WITH below AS (
      SELECT substr(path, length(${sqlText(prefix)}) + 1) AS rest, lines FROM files WHERE instr(path, ${sqlText(prefix)}) = 1
    ) SELECT iif(instr(rest, '/'), substr(rest, 1, instr(rest, '/')), rest) AS name, count(*) AS files, sum(lines) AS lines,
      count(*) OVER () AS total FROM below GROUP BY 1 ORDER BY name NOT LIKE '%/', name LIMIT ${PAGE_ENTRIES} OFFSET ${offset}`;
  return (await select<Entry>(statement, source, signal)).rows;
}

/** Apart from its list, so that it can load while the map does. */
export function useContents(source: Source, folder: string): Contents {
  const prefix = folder && `${folder}/`;
  return { source, prefix, first: useLoad((signal) => entriesOf(source, prefix, 0, signal), [source.path, prefix]) };
}

/** What stands directly in a folder, source or not: its folders, then its files. */
export function FolderContents({ contents: { source, prefix, first } }: { contents: Contents }): VNode {
  return (
    <Await loaded={first} doing="Listing the files">
      {(rows) => (
        <PlaceList
          title="Folders and files"
          rows={rows}
          firstRows={FIRST_ENTRIES}
          total={rows[0]?.total ?? 0}
          rest={(offset, signal) => entriesOf(source, prefix, offset, signal)}
        >
          {({ name, files, lines }) => {
            const isFolder = name.endsWith('/');
            const address = isFolder ? folderHref(source, prefix + name.slice(0, -1)) : fileHref(source, prefix + name);
            return (
              <a key={name} class="item" href={address}>
                <span class="name clip">{name}</span>
                <span class="muted figure">{isFolder ? counted(files, 'file') : lines && counted(lines, 'line')}</span>
              </a>
            );
          }}
        </PlaceList>
      )}
    </Await>
  );
}
