import type { VNode } from 'preact';
import { select, sqlText } from '../api/sql.js';
import { useLoad } from '../api/use-load.js';
import { countIn } from '../route.js';
import { counted } from '../ui/format.js';
import { Pager } from '../ui/pager.js';
import { PlaceList } from '../ui/place-list.js';
import { Await } from '../ui/states.js';
import type { SourceProps } from '../view.js';
import { fileHref, folderHref } from './crumbs.js';

const PAGE_ENTRIES = 200;

interface Entry {
  /** A folder's ends in a slash. */
  name: string;
  files: number;
  lines: number | null;
  total: number;
}

/** What stands directly in a folder, source or not: its folders, then its files. */
export function FolderContents({ source, params, folder }: SourceProps & { folder: string }): VNode {
  const [prefix, offset] = [folder && `${folder}/`, countIn(params.offset)];
  const statement = `WITH below AS (
      SELECT substr(path, length(${sqlText(prefix)}) + 1) AS rest, lines FROM files WHERE instr(path, ${sqlText(prefix)}) = 1
    ) SELECT iif(instr(rest, '/'), substr(rest, 1, instr(rest, '/')), rest) AS name, count(*) AS files, sum(lines) AS lines,
      count(*) OVER () AS total FROM below GROUP BY 1 ORDER BY name NOT LIKE '%/', name LIMIT ${PAGE_ENTRIES} OFFSET ${offset}`;
  const loaded = useLoad((signal) => select<Entry>(statement, source, signal), [source.path, statement]);
  return (
    <Await loaded={loaded} doing="Listing the files">
      {({ rows }) => (
        <>
          <PlaceList title="Folders and files" total={rows[0]?.total}>
            {rows.map(({ name, files, lines }) => {
              const isFolder = name.endsWith('/');
              const address = isFolder
                ? folderHref(source, prefix + name.slice(0, -1))
                : fileHref(source, prefix + name);
              return (
                <a key={name} class="item" href={address}>
                  <span class="name clip">{name}</span>
                  <span class="muted figure">
                    {isFolder ? counted(files, 'file') : lines && counted(lines, 'line')}
                  </span>
                </a>
              );
            })}
          </PlaceList>
          <Pager
            shown={`From entry ${offset + 1}`}
            previous={offset > 0 && { offset: String(Math.max(0, offset - PAGE_ENTRIES)) }}
            next={offset + rows.length < (rows[0]?.total ?? 0) && { offset: String(offset + rows.length) }}
          />
        </>
      )}
    </Await>
  );
}
