// Settings that are known by the file they are in: the constants of Django's settings module, and the entries of the
// array that one of Laravel's config files returns.
import { roleOfPath } from '../../files/roles.js';
import { ENTRIES_MARK } from '../../syntax/keys/facts.js';
import type { Graph } from '../graph.js';
import type { KeyPlace } from './keys.js';

const CONSTANT = /^[A-Z][A-Z\d_]+$/;
const DJANGO_SETTINGS = /(?:^|\/)\w*settings(?:\/[^/]+)?\.py$/;
const LARAVEL_CONFIG = /(?:^|\/)config\/([\w-]+)\.php$/;

const placeAt = (path: string, name: string, line: number): KeyPlace => ({
  path,
  name,
  fact: { kind: 'config', side: 'provides', name, line },
});

export function settingsIn({ symbols, keys }: Graph, path: string): KeyPlace[] {
  const file = LARAVEL_CONFIG.exec(path)?.[1];
  if (file)
    return keys.references.keysIn(path).entries?.map(([name, line]) => placeAt(path, `${file}.${name}`, line)) ?? [];
  const constants = DJANGO_SETTINGS.test(path)
    ? symbols.outline(path).filter(({ name, parent }) => parent < 0 && CONSTANT.test(name))
    : [];
  return constants.map(({ name, nameLine }) => placeAt(path, `settings.${name}`, nameLine));
}

export function settingsNamed(graph: Graph, name: string): KeyPlace[] {
  const { index, keys } = graph;
  const [first, second] = name.split('.');
  if (!second) return [];
  const defining = first === 'settings' ? index.filesDefining(second).map((file) => index.addressOf(file)) : [];
  const paths = [
    ...defining,
    ...keys.references.pathsWith(ENTRIES_MARK).filter((path) => path.endsWith(`config/${first}.php`)),
  ];
  return paths
    .filter((path) => roleOfPath(path) !== 'test')
    .flatMap((path) => settingsIn(graph, path).filter((place) => place.name === name));
}
