// Routes are often declared in a loop over a table that is written out beside it.
import type { Form } from './form.js';
import type { Texts } from './texts.js';

const MAX_ROUNDS = 300;

/** For each round of the innermost loop around a call, what its variables hold. Undefined unless the table is known. */
export function roundsAround(call: Form, texts: Texts): Map<string, Form>[] | undefined {
  let loop = call.holder;
  while (loop && loop.shape !== 'loop') loop = loop.holder;
  if (!loop) return undefined;
  const { node } = loop;
  const [first, second] = loop.parts;
  const [written, variables] = node.field('left') ? [second, first] : [first, second];
  // `Object.entries(table)` and `table.items()`.
  const source =
    written?.isCall && /^(?:entries|items)$/.test(written.name) ? (written.args[0] ?? written.receiver) : written;
  const table = source && texts.valueOf(source);
  if (!variables || (table?.shape !== 'list' && table?.shape !== 'map')) return undefined;
  const names = (variables.isName ? [variables] : variables.parts).map(({ name }) => name);
  const rows =
    table.entries.length > 0 ? table.entries : table.args.map((item) => (names.length > 1 ? item.items : [item]));
  const fitting = rows.filter((row) => row.length >= names.length).slice(0, MAX_ROUNDS);
  return fitting.length > 0 ? fitting.map((row) => new Map(names.map((name, at) => [name, row[at]!]))) : undefined;
}
