import type { Translation } from '../../syntax/translation.js';
import { translateComponent, writeTag, writeValue } from './component.js';

const FRONT_MATTER = /^(\s*---)([^]*?\n)[ \t]*---/;

/** Markup within braces is left to the grammar, as JSX. */
export function translateAstro(out: Translation): void {
  const [whole = '', fence = '', script = ''] = FRONT_MATTER.exec(out.text) ?? [];
  out.source(fence.length, fence.length + script.length);
  translateComponent(out, whole.length, {
    braces: '{',
    hole: (code) => writeValue(out, code),
    element(tag) {
      writeTag(out, tag);
      for (const hole of tag.attributes.flatMap(({ holes }) => holes)) writeValue(out, hole);
    },
  });
}
