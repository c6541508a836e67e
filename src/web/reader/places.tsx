import type { ComponentChildren, VNode } from 'preact';
import { hrefHere, type Params } from '../route.js';

export interface Place {
  path: string;
  line: number;
}

/** The reader's parameters, all unset. Any view may have it open beside its own content. */
export const NO_READER: Params = Object.fromEntries(
  ['file', 'line', 'whole', 'skip', 'older', 'callers', 'callees'].map((name) => [name, undefined]),
);

/** The address that opens a line in the reader, beside what is showing. */
export function readerHref({ path, line }: Place, more?: Params): string {
  // The paths that the reader then shows are of that repository, so it stays in the address.
  const [, repository, file] = /^(cluster:.+?)::(.*)/s.exec(path) ?? [];
  return hrefHere({ ...NO_READER, ...(file ? { repository, file } : { file: path }), line: String(line), ...more });
}

export function Anchor({ path, line }: { path: string; line?: number }): VNode {
  const place = path.replace(/^cluster:([^@]+)@\w+::/, '$1: ');
  const text = line ? `${place}:${line}` : place;
  return (
    <span class="anchor" title={text}>
      <bdi>{text}</bdi>
    </span>
  );
}

interface PlaceLinkProps {
  path: string;
  line?: number;
  name: string;
  /** Default: the place, in the reader. */
  href?: string;
  onClick?(): void;
  children?: ComponentChildren;
}

/** A row that names a symbol, says something of it, and gives its place. */
export function PlaceLink({ href, name, path, line, onClick, children }: PlaceLinkProps): VNode {
  return (
    <a class="item place" href={href ?? readerHref({ path, line: line ?? 1 })} onClick={onClick}>
      <span class="name clip">{name}</span>
      {children}
      <Anchor path={path} line={line} />
    </a>
  );
}
