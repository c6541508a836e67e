// Makes a file's outline and its declarations one model: each symbol gets a declaration that points back at it.
import { groupBy, remembered } from '../../platform/collections.js';
import type { SymbolFacts } from '../facts.js';
import { Field, type WrittenUses, Flag, Kind, SiteField } from './facts.js';

/** Generated code has thousands of declarations on one line. Those are matched by column alone. */
const CROWDED_LINE = 100;

export function joinOutline({ declarations, names, sites }: WrittenUses, symbols: readonly SymbolFacts[]): void {
  const get = (id: number, field: Field): number => declarations[id * Field.Count + field]!;
  const nameOf = (id: number): string => names[get(id, Field.Name)]!;
  const ids = Array.from({ length: declarations.length / Field.Count - 1 }, (_, at) => at + 1);
  const byLine = groupBy(ids, (id) => get(id, Field.Line));
  const byColumn = new Map<number, Map<number, number[]>>();
  let sitesByLine: Map<number | undefined, number[]> | undefined;

  function freeAt(line: number, column: number): number[] {
    const all = byLine.get(line) ?? [];
    const inColumns = (): Map<number, number[]> => groupBy(all, (id) => get(id, Field.Column));
    const near = all.length > CROWDED_LINE ? (remembered(byColumn, line, inColumns).get(column) ?? []) : all;
    return near.filter((id) => !get(id, Field.Symbol));
  }

  function declarationsOf({ kind, name, nameLine, nameColumn, endLine }: SymbolFacts): number[] {
    const near = freeAt(nameLine, nameColumn);
    if (kind === 'impl') return near.filter((id) => get(id, Field.Kind) === Kind.Extension).slice(0, 1);
    if (kind === 'test') {
      // A test block is its callback, which a formatter may have moved below the title.
      const isCallback = (id: number): boolean =>
        get(id, Field.Kind) === Kind.Function && !nameOf(id) && get(id, Field.EndLine) <= endLine;
      return [...near, ...freeAt(nameLine + 1, 0)].filter(isCallback).slice(0, 1);
    }
    if (kind === 'route') {
      // The handler is the last argument, so it ends where the call does.
      const isHandler = (id: number): boolean =>
        get(id, Field.Kind) === Kind.Function && !nameOf(id) && [endLine, endLine - 1].includes(get(id, Field.EndLine));
      for (let line = nameLine; line <= endLine; line++) {
        const handler = freeAt(line, nameColumn).findLast(isHandler);
        if (handler) return [handler];
      }
      return [];
    }
    const exact = near.filter((id) => get(id, Field.Column) === nameColumn && nameOf(id));
    return exact.length > 0 ? exact : near.filter((id) => nameOf(id) === name).slice(0, 1);
  }

  function addBlock({ nameLine, nameColumn, endLine }: SymbolFacts, parent = 0): number {
    const row = [names.indexOf(''), Kind.Block, Flag.Local, parent, nameLine, nameColumn, endLine];
    return declarations.push(...row, ...new Array<number>(Field.Count - row.length).fill(0)) / Field.Count - 1;
  }

  /** A route also holds what stands before its handler, such as its middleware. */
  function takeArguments(route: number, { nameLine, nameColumn, endLine }: SymbolFacts): void {
    const isBefore = (line: number, column: number): boolean =>
      line < nameLine || (line === nameLine && column < nameColumn);
    const lastLine = get(route, Field.Kind) === Kind.Block ? endLine : get(route, Field.Line);
    declarations[route * Field.Count + Field.Line] = nameLine;
    sitesByLine ??= groupBy(
      Array.from({ length: sites.length / SiteField.Count }, (_, at) => at * SiteField.Count),
      (site) => sites[site + SiteField.Line],
    );
    for (let line = nameLine; line <= lastLine; line++) {
      const onLine = sitesByLine.get(line) ?? [];
      for (const site of onLine.length > CROWDED_LINE ? [] : onLine) {
        const container = sites[site + SiteField.Container]!;
        if (
          isBefore(line, sites[site + SiteField.Column]!) ||
          !isBefore(get(container, Field.Line), get(container, Field.Column))
        )
          continue;
        sites[site + SiteField.Container] = route;
      }
    }
  }

  const joined: number[] = [];
  symbols.forEach((symbol, index) => {
    const own = declarationsOf(symbol);
    if (own.length === 0) own.push(addBlock(symbol, joined[symbol.parent]));
    for (const id of own) declarations[id * Field.Count + Field.Symbol] = index + 1;
    joined.push(own[0]!);
    if (symbol.kind === 'route') takeArguments(own[0]!, symbol);
  });
}
