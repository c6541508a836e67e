import { groupBy, uniqueBy } from '../../../platform/collections.js';
import type { MappedEntryPoint, RepositoryMap } from '../../../features/map/repository-map.js';
import { Sizes } from '../../../registry/sizes.js';

/** How many of each are shown at a detail of 1. All grow and shrink together. */
const SHARES = {
  languages: 6,
  describedPackages: 16,
  namedPackages: 160,
  modules: 12,
  command: 6,
  main: 4,
  export: 6,
  route: 4,
  task: 2,
  routesInFile: 1.5,
  files: 8,
  dependencies: 6,
  builds: 4,
  cycles: 1.5,
};
const DETAIL_STEP = 0.05;
/** A small repository is not padded to the budget with its least important files. */
const CHARS_PER_DETAIL = 3600;
/** Unless it is a hundredth of the source, a shorter module is a stray file. */
const MIN_MODULE_LINES = 50;
const SUMMARY_CHARS = 90;
const PURPOSE_CHARS = 240;

function shortened(text: string | undefined, most: number): string | undefined {
  const line = text?.replace(/\s+/g, ' ').trim();
  const sentence = line && line.length > most ? (/^.{30,}?\.(?= [A-Z])/.exec(line)?.[0] ?? line) : line;
  return sentence && sentence.length > most ? `${sentence.slice(0, most).replace(/[\s,;:]+\S*$/, '')}...` : sentence;
}

function withSummary<Part extends { summary?: string }>(part: Part): Part {
  return { ...part, summary: shortened(part.summary, SUMMARY_CHARS) };
}

/** A few routes tell what a file serves, and a command that every package ships is one command. */
function varied(kind: MappedEntryPoint['kind'], all: MappedEntryPoint[], routesInFile: number): MappedEntryPoint[] {
  if (kind === 'command') return uniqueBy(all, ({ name }) => name);
  if (kind !== 'route' && kind !== 'task') return all;
  return [...groupBy(all, ({ path }) => path).values()].flatMap((routes) => routes.slice(0, routesInFile));
}

function atDetail(map: RepositoryMap, detail: number): RepositoryMap {
  const count = (list: keyof typeof SHARES): number => Math.ceil(SHARES[list] * detail);
  const minLines = Math.min(MIN_MODULE_LINES, (map.languages[0]?.lines ?? 0) / 100);
  const modules = map.modules.filter(({ lines }) => lines >= minLines).slice(0, count('modules'));
  const paths = new Set(modules.map(({ path }) => path));
  const centralFiles = map.centralFiles.slice(0, count('files')).map(withSummary);
  const unlessPurpose = <Part extends { summary?: string }>(part: Part): Part =>
    withSummary(part.summary === map.purpose ? { ...part, summary: undefined } : part);
  return {
    ...map,
    purpose: shortened(map.purpose, PURPOSE_CHARS),
    languages: map.languages.slice(0, count('languages')),
    packages: map.packages
      .slice(0, count('namedPackages'))
      .map((each, at) =>
        at < count('describedPackages') || paths.has(each.path) ? unlessPurpose(each) : { ...each, summary: undefined },
      ),
    modules: modules.map(unlessPurpose),
    dependencies: map.dependencies.filter(({ from, to }) => paths.has(from) && paths.has(to)),
    entryPoints: [...groupBy(map.entryPoints, ({ kind }) => kind)].flatMap(([kind, all]) =>
      varied(kind, all, count('routesInFile')).slice(0, count(kind)),
    ),
    centralFiles,
    centralTypes: map.centralTypes.filter(({ path }) => centralFiles.some((file) => file.path === path)),
    externalDependencies: map.externalDependencies.slice(0, count('dependencies')),
    // The others do no harm, and are only counted.
    cycles: map.cycles.filter(({ kind }) => kind === 'runtime').slice(0, count('cycles')),
    build: map.build.slice(0, count('builds')),
  };
}

/** The map in ever more detail, up to what suits a reply of `maxChars`. */
export function mapSizes(map: RepositoryMap, maxChars: number): Sizes<RepositoryMap> {
  return new Sizes(Math.ceil(maxChars / CHARS_PER_DETAIL / DETAIL_STEP), (step) => atDetail(map, step * DETAIL_STEP));
}
