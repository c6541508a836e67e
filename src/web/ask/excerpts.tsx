import type { VNode } from 'preact';
import { Code } from '../code/code.js';
import type { SourceProps } from '../view.js';
import { type Place, PlaceLink, readerHref } from './places.js';

interface ExcerptsProps extends SourceProps, Place {
  name: string;
  kind?: string;
  pieces: { startLine: number; text: string; marked?: number[] }[];
}

/** One result: a symbol or a file, with runs of its lines. */
export function Excerpts({ path, line, name, kind, pieces, ...view }: ExcerptsProps): VNode {
  return (
    <article class="card flush">
      <PlaceLink href={readerHref(view, { path, line })} name={name} path={path} line={line}>
        {kind && <span class="kind">{kind}</span>}
      </PlaceLink>
      <div class={pieces.every(({ text }) => !text.includes('\n')) ? 'lone-lines' : undefined}>
        {pieces.map((piece) => (
          <Code key={piece.startLine} path={path} {...piece} lineHref={(at) => readerHref(view, { path, line: at })} />
        ))}
      </div>
    </article>
  );
}
