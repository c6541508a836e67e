import { remembered } from '../platform/collections.js';
import { type Shape, shapesOf } from '../syntax/keys/form.js';
import { KeyReader } from '../syntax/keys/reader.js';
import { type Rules, rulesOf } from '../syntax/keys/rules.js';
import type { ReadKeys } from '../syntax/language.js';
import { modulesIn } from '../syntax/uses/facts.js';
import { frameworks } from './all.js';

/** Reads the keys and routes of a language with the frameworks' tables. It says only which node types have each shape. */
export function keysByShapes(table: Partial<Record<Shape, string>>): ReadKeys {
  const shapes = shapesOf(table);
  // Merging the tables takes longer than reading a small file.
  const merged = new Map<string, Rules>();
  return (parsed, lines, uses) => {
    const modules = uses ? modulesIn(uses).join('\n') : '';
    const imported = frameworks.filter(({ imports }) => imports?.test(modules));
    const rules = remembered(merged, `${parsed.language} ${imported.map(({ id }) => id)}`, () =>
      rulesOf(
        frameworks.filter(
          (each) => each.languages.includes(parsed.language) && (!each.imports || imported.includes(each)),
        ),
      ),
    );
    return new KeyReader(parsed, lines, shapes, rules).read();
  };
}
