// Divides the source into folders of a size worth naming.
import { foldersUp } from '../../graph/model/project.js';
import { childPath, isUnder, parentPath } from '../../workspace/listing/entry.js';
import { type CodeFile, linesIn } from './census.js';
import type { Package } from './packages.js';
import { pathBelow } from './roles.js';
import { groupBy } from './tally.js';

/** A folder with more of the source than this is shown as its subfolders. */
const MAX_SHARE = 0.3;
/** With fewer modules than this, the largest is divided whatever its share. */
const MIN_MODULES = 6;

export interface Module {
  path: string;
  files: CodeFile[];
  lines: number;
}

const moduleOf = (path: string, files: CodeFile[]): Module => ({ path, files, lines: linesIn(files) });

/** The deepest folder that holds all the files, which are in path order. */
function commonFolder(files: CodeFile[]): string {
  return foldersUp(parentPath(files[0]!.path)).find((folder) => isUnder(files.at(-1)!.path, folder))!;
}

/** Its subfolders, and the files beside them. */
function partsOf({ files }: Module): Module[] {
  const folder = commonFolder(files);
  const groups = groupBy(files, ({ path }) => childPath(folder, /^[^/]*\//.exec(pathBelow(folder, path))?.[0] ?? ''));
  return [...groups.values()].map((group) => moduleOf(commonFolder(group), group));
}

/** Each package is a module, and so is each top folder of what no package has; then the large ones are divided. */
export function findModules(sources: CodeFile[], packages: Package[]): Module[] {
  const packaged = new Set(packages.flatMap(({ files }) => files));
  const loose = sources.filter((file) => !packaged.has(file));
  const open = [
    ...packages.map(({ manifest, files }) => moduleOf(manifest.folder, files)),
    ...(loose.length > 0 ? partsOf(moduleOf('', loose)) : []),
  ];
  const maxLines = MAX_SHARE * linesIn(sources);
  const settled: Module[] = [];
  while (open.length > 0) {
    const largest = open.sort((a, b) => a.lines - b.lines).pop()!;
    const isLarge = largest.lines > maxLines || open.length + settled.length + 1 < MIN_MODULES;
    const parts = isLarge ? partsOf(largest) : [largest];
    if (parts.length > 1) open.push(...parts);
    // One folder alone says more than the top of the repository does.
    else settled.push(largest.path ? largest : moduleOf(commonFolder(largest.files), largest.files));
  }
  return [...groupBy(settled, ({ path }) => path)].map(([path, same]) =>
    moduleOf(
      path,
      same.flatMap(({ files }) => files),
    ),
  );
}

/** A module that is a whole package has its name. Any other has the shortest end of its path that is its alone. */
export function nameModules(modules: Module[], packages: Package[], rootName: string): Map<Module, string> {
  const endings = (path: string): string[] => path.split('/').map((_, at, all) => all.slice(-at - 1).join('/'));
  const claims = groupBy(
    [...modules.flatMap(({ path }) => endings(path)), ...packages.map(({ name }) => name)],
    String,
  );
  const packageAt = groupBy(packages, ({ manifest }) => manifest.folder);
  const isTelling = (ending: string): boolean => claims.get(ending)!.length === 1 && !/^(?:src|lib|main)$/.test(ending);
  return new Map(
    modules.map((module) => {
      const whole = packageAt.get(module.path)?.find(({ files }) => files.length <= module.files.length);
      return [module, whole?.name ?? (module.path ? (endings(module.path).find(isTelling) ?? module.path) : rootName)];
    }),
  );
}
