import { groupBy, tally } from '../../../platform/collections.js';
import type {
  MappedEntryPoint,
  MappedModule,
  MappedPackage,
  RepositoryMap,
} from '../../../features/map/repository-map.js';

import { childPath, isUnder, nameOf, parentPath } from '../../../files/paths.js';
import { counted } from '../../../platform/wording.js';
import { cycleText } from '../../cycle-text.js';

const USED_PER_MODULE = 4;
const ALWAYS_DETAILED = 3;
const ENTRY_TITLES = {
  command: 'Commands',
  main: 'Main functions',
  export: 'Import as',
  route: 'Routes',
  task: 'Tasks',
};

const shown = (folder: string): string => `${folder || '.'}/`;
const lastName = (name: string): string => name.split('.').at(-1)!;
const rounded = (count: number): string =>
  count < 1000 ? String(count) : `${Number((count / 1000).toFixed(count < 10_000 ? 1 : 0))}k`;
const section = (title: string, lines: string[]): string[] =>
  lines.length > 0 ? [title, ...lines.map((line) => `  ${line}`)] : [];
const listed = (title: string, items: string[]): string[] =>
  items.length > 0 ? [`${title}: ${items.join(', ')}`] : [];
const outOf = (count: number, total: number): string => (count < total ? `${count} of ${total}` : String(total));

function heading({ name, path, purpose, files, languages }: RepositoryMap): string[] {
  const sizes = languages.map(({ language, lines }) => `${language} ${rounded(lines)}`);
  const source =
    sizes.length > 0 ? `Lines of source: ${sizes.join(', ')}` : 'None is code in a language that is parsed';
  return [
    `${path ? `${name}::${path}` : name}${purpose ? `: ${purpose}` : ''}`,
    `${counted(files, 'file')}. ${source}.`,
  ];
}

function usesOf({ path }: MappedModule, { dependencies, modules }: RepositoryMap): string {
  const used = dependencies.filter(({ from }) => from === path).slice(0, USED_PER_MODULE);
  const names = used.map(({ to }) => modules.find((module) => module.path === to)!.name);
  return names.length > 0 ? ` -> ${names.join(', ')}` : '';
}

function about(summary: string | undefined, module: MappedModule | undefined, map: RepositoryMap): string {
  // A central file's types are listed with it.
  const isCentral = (type: string): boolean =>
    map.centralTypes.some(({ name, path }) => lastName(name) === type && isUnder(path, module!.path));
  const others = module?.types.filter((type) => !isCentral(type)) ?? [];
  const types = others.length > 0 ? ` [${others.join(', ')}]` : '';
  return (summary ? `: ${summary}` : '') + types + (module ? usesOf(module, map) : '');
}

const moduleOfPackage = ({ name, path, files }: MappedPackage, { modules }: RepositoryMap): MappedModule | undefined =>
  modules.find((module) => module.path === path && module.name === name && module.files >= files);

/** Folders of one parent in a shell's brace form, such as `src/Shop.{Cart, Web}`. */
function braced(parent: string, names: string[]): string[] {
  const starts = names.flatMap((name) => [...name.matchAll(/[.-]/g)].map(({ index }) => name.slice(0, index + 1)));
  const shared = [...tally(starts)]
    .filter(([, count]) => count > Math.max(2, names.length / 2))
    .map(([start]) => start);
  const start = shared.sort((a, b) => b.length - a.length)[0] ?? '';
  return [...groupBy(names, (name) => (name.startsWith(start) ? start : ''))].map(([prefix, all]) =>
    all.length === 1 || !(parent || prefix)
      ? all.map((name) => childPath(parent, name)).join(', ')
      : `${childPath(parent, prefix)}{${all.map((name) => name.slice(prefix.length)).join(', ')}}`,
  );
}

/** Packages with no room for more are only named, by their folders. */
function packageLines(map: RepositoryMap): string[] {
  const isDetailed = (each: MappedPackage, at: number): boolean =>
    at < ALWAYS_DETAILED || Boolean(each.summary ?? moduleOfPackage(each, map));
  const detailed = map.packages.filter(isDetailed).map((each) => {
    const place = nameOf(each.path) === each.name ? shown(each.path) : `${each.name} (${shown(each.path)})`;
    return place + about(each.summary, moduleOfPackage(each, map), map);
  });
  const others = groupBy(
    map.packages.filter((each, at) => !isDetailed(each, at)),
    ({ path }) => parentPath(path),
  );
  const named = [...others].flatMap(([parent, all]) =>
    braced(
      parent,
      all.map(({ path, name }) => nameOf(path) || name),
    ),
  );
  const ecosystems = [...new Set(map.packages.map(({ ecosystem }) => ecosystem))].join(', ');
  return section(`Packages (${outOf(map.packages.length, map.totals.packages)}; ${ecosystems}):`, [
    ...detailed,
    ...named,
  ]);
}

function moduleLines(map: RepositoryMap): string[] {
  const packaged = new Set(map.packages.map((each) => moduleOfPackage(each, map)));
  const lines = map.modules
    .filter((module) => !packaged.has(module))
    .map((module) => `${shown(module.path)} ${rounded(module.lines)}${about(module.summary, module, map)}`);
  return section(
    `Modules, with their lines${map.modules.length < map.totals.modules ? ' (the main ones)' : ''}:`,
    lines,
  );
}

function entryLines({ entryPoints, totals }: RepositoryMap): string[] {
  const placeOf = ({ path, line }: MappedEntryPoint): string => (line ? `${path}:${line}` : path || './');
  const lines = Object.entries(ENTRY_TITLES).flatMap(([kind, title]) => {
    const byFile = groupBy(
      entryPoints.filter((entry) => entry.kind === kind),
      ({ path }) => path,
    );
    const items = [...byFile.values()].map((same) =>
      kind === 'main'
        ? placeOf(same[0]!)
        : `${same.map(({ name }) => name.replace(/^ANY /, '')).join(', ')} (${placeOf(same[0]!)})`,
    );
    return listed(title, items);
  });
  return section(`Entry points (${outOf(entryPoints.length, totals.entryPoints)}):`, lines);
}

function centralLines({ centralFiles, centralTypes, modules }: RepositoryMap): string[] {
  const lines = centralFiles.map(({ path, importers, summary = '' }) => {
    const types = centralTypes
      .filter((type) => type.path === path)
      .map(({ name, line }) => `${lastName(name)}:${line}`);
    // A summary that only lists names says no more than the types do.
    const isSaid =
      (types.length > 0 && summary.startsWith('Defines ')) || modules.some((each) => each.summary === summary);
    const said = isSaid ? '' : summary.replace(/^\w+: /, '');
    return `${path} (${importers})${said && `: ${said}`}${types.length > 0 ? ` [${types.join(', ')}]` : ''}`;
  });
  return section('Central files (how many use each), with [type:line]:', lines);
}

function cycleLines({ cycles, totals }: RepositoryMap): string[] {
  const counts = Object.entries(totals.cycles)
    .map(([kind, count]) => `${count} ${kind}`)
    .join(', ');
  if (cycles.length > 0) return section(`Import cycles (${counts}), shortest first:`, cycles.map(cycleText));
  return counts ? [`Import cycles: ${counts}, and none at load time.`] : [];
}

function buildLines({ build, tests, externalDependencies }: RepositoryMap): string[] {
  const builds = build.map(({ path, commands }) => `${path}: ${commands.join('; ')}`);
  const frameworks = tests.frameworks.length > 0 ? ` (${tests.frameworks.join(', ')})` : '';
  return [
    ...listed('Main dependencies', externalDependencies),
    ...(builds.length > 0 ? section('Build and test:', builds) : ['Build: no manifest says how.']),
    tests.files > 0
      ? `Tests: ${counted(tests.files, 'file')}${frameworks}, in ${tests.folders.join(', ')}`
      : 'Tests: no test files.',
  ];
}

export function renderMap(map: RepositoryMap): string {
  const hasMarks = map.dependencies.length > 0 || map.modules.some(({ types }) => types.length > 0);
  return [
    ...heading(map),
    ...(hasMarks ? ['Key: [most used types] -> what it imports most.'] : []),
    ...packageLines(map),
    ...moduleLines(map),
    ...entryLines(map),
    ...centralLines(map),
    ...cycleLines(map),
    ...buildLines(map),
    ...(map.sampledFiles ? [`Imports and uses were counted in a sample of ${map.sampledFiles} files.`] : []),
  ].join('\n');
}
