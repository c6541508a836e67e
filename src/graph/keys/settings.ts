// Settings that a file declares just by having such a symbol: a key in a data file, or a constant in a settings module.
import { roleOfPath } from '../../files/roles.js';
import { qualifiedName, type SymbolFacts } from '../../syntax/facts.js';
import type { SymbolRef } from '../edge.js';
import type { Graph } from '../graph.js';
import type { KeyPlace } from './keys.js';

const VARIABLE = /^[A-Z][A-Z\d_]+$/;
const SETTINGS_MODULE = /(?:^|\/)\w*settings(?:\/[^/]+)?\.py$/;
const SETTINGS_FILE = /(?:^|\/)(?:application|bootstrap|appsettings)[^/]*\.(?:ya?ml|properties|json)$/;
const MAX_FILES = 200;

function keyOf(path: string, symbols: readonly SymbolFacts[], index: number): string | undefined {
  const { name, kind, parent } = symbols[index]!;
  if (kind !== 'key')
    return parent < 0 && VARIABLE.test(name) && SETTINGS_MODULE.test(path) ? `settings.${name}` : undefined;
  if (SETTINGS_FILE.test(path)) return qualifiedName(symbols, index);
  return VARIABLE.test(name) && (parent < 0 ? path.includes('env') : /^env(?:ironment)?$/.test(symbols[parent]!.name))
    ? name
    : undefined;
}

function placeAt(path: string, symbols: readonly SymbolFacts[], index: number): KeyPlace[] {
  const name = keyOf(path, symbols, index);
  return name ? [{ path, name, fact: { kind: 'config', side: 'provides', name, line: symbols[index]!.nameLine } }] : [];
}

export function settingsDeclaredBy(graph: Graph, { path, index }: SymbolRef): KeyPlace[] {
  return index < 0 ? [] : placeAt(path, graph.symbols.outline(path), index);
}

export function settingsNamed({ index, symbols }: Graph, name: string): KeyPlace[] {
  const spellings = new Set([name, name.replace(/.*\./, '')]);
  const paths = [...spellings].flatMap((each) => index.filesDefining(each)).map((file) => index.addressOf(file));
  const likely = [...new Set(paths)].filter(
    (path) => VARIABLE.test(name) || SETTINGS_FILE.test(path) || SETTINGS_MODULE.test(path),
  );
  return likely
    .filter((path) => roleOfPath(path) !== 'test')
    .slice(0, MAX_FILES)
    .flatMap((path) => {
      const outline = symbols.outline(path);
      return outline
        .flatMap((symbol, at) => (spellings.has(symbol.name) ? placeAt(path, outline, at) : []))
        .filter((place) => place.name === name);
    });
}
