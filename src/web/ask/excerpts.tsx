import type { ComponentChildren, VNode } from 'preact';
import { Code } from '../code/code.js';
import { type Place, PlaceLink, readerHref } from '../reader/places.js';

interface ExcerptsProps extends Place {
  /** A note below the lines. */
  children?: ComponentChildren;
  name: string;
  kind?: string;
  pieces: { startLine: number; text: string; marked?: number[] }[];
}

/** One result: a symbol or a file, with runs of its lines. */
export function Excerpts({ path, line, name, kind, pieces, children }: ExcerptsProps): VNode {
  return (
    <article class="card flush">
      <PlaceLink name={name} path={path} line={line}>
        {kind && <span class="kind">{kind}</span>}
      </PlaceLink>
      <div class={pieces.every(({ text }) => !text.includes('\n')) ? 'lone-lines' : undefined}>
        {pieces.map((piece) => (
          <Code key={piece.startLine} path={path} {...piece} lineHref={(at) => readerHref({ path, line: at })} />
        ))}
      </div>
      {children && <p class="card-note">{children}</p>}
    </article>
  );
}
