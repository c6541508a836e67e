// Divides the source into folders of a size worth naming.
import { foldersUp } from '../../graph/model/project.js';
import { groupBy } from '../../platform/collections.js';
import { childPath, isUnder, parentPath, pathBelow } from '../../files/paths.js';
import { type CodeFile, linesIn } from './census.js';
import type { Package } from './packages.js';

/** A folder with more of the source than this is shown as its subfolders. */
const MAX_SHARE = 0.25;
/** Subfolders with less of a folder's lines than this, all together, are not worth dividing it for. */
const MIN_SUBFOLDER_SHARE = 0.05;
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
    const beside = parts.find(({ path }) => path === commonFolder(largest.files))?.lines ?? 0;
    if (parts.length > 1 && beside < (1 - MIN_SUBFOLDER_SHARE) * largest.lines) open.push(...parts);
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

/** A whole package has its name. Any other module has the shortest end of its path that none before it took. */
export function nameModules(modules: Module[], packages: Package[], rootName: string): Map<Module, string> {
  const packagesAt = groupBy(packages, ({ manifest }) => manifest.folder);
  const taken = new Set([...packages.map(({ name }) => name), 'src', 'lib', 'main']);
  const nameOf = ({ path, files }: Module): string => {
    const whole = packagesAt.get(path)?.find((each) => each.files.length <= files.length);
    const endings = path.split('/').map((_, at, all) => all.slice(-at - 1).join('/'));
    const name = whole?.name ?? (path ? (endings.find((ending) => !taken.has(ending)) ?? `${path}/`) : rootName);
    taken.add(name);
    return name;
  };
  return new Map(modules.map((module) => [module, nameOf(module)]));
}
