import type { ComponentChildren, VNode } from 'preact';
import { href } from '../route.js';
import type { SourceProps } from '../view.js';

export interface Place {
  path: string;
  line: number;
}

/** The address that opens a line in the reader, beside the question that is showing. */
export function readerHref(
  { params: { mode, q }, source }: SourceProps,
  { path, line }: Place,
  whole?: 'file',
): string {
  return href('ask', { source: source.path, mode, q, file: path, line: String(line), whole });
}

export function Anchor({ path, line }: Place): VNode {
  return (
    <span class="anchor" title={`${path}:${line}`}>
      <bdi>
        {path}:{line}
      </bdi>
    </span>
  );
}

interface PlaceLinkProps extends Place {
  href: string;
  name: string;
  children?: ComponentChildren;
}

/** A row that names a symbol, says something of it, and gives its place. */
export function PlaceLink({ href, name, children, ...place }: PlaceLinkProps): VNode {
  return (
    <a class="item place" href={href}>
      <span class="name clip">{name}</span>
      {children}
      <Anchor {...place} />
    </a>
  );
}
