// Where Cargo and rustc look for crates and modules.
import { posix } from 'node:path';
import { remembered } from '../../platform/collections.js';
import { childPath, nameOf, parentPath } from '../../files/paths.js';
import { manifestAt } from '../../manifests/all.js';
import { foldersUp, type Project } from '../../graph/model/project.js';

interface Package {
  folder: string;
  /** The name of its library, as code spells it. */
  name: string;
  library: string;
  /** Dependencies that it uses under another name, to their packages' names. */
  renamed: Map<string, string>;
}

/** Files whose modules lie beside them, not in a folder of their name. */
const OWNS_FOLDER = /(?:^|\/)(?:(?:mod|lib|main|build)\.rs|(?:bin|tests|examples|benches)\/[^/]+)$/;

export class Crates {
  readonly #packages: Map<string, Package>;
  readonly #parents = new Map<string, string | undefined>();

  constructor(private readonly project: Project) {
    const read = (path: string): Package => {
      const { library, renamed = new Map() } = manifestAt(path, project.text(path)) ?? {};
      const folder = parentPath(path);
      return { folder, name: library?.name ?? '', library: posix.join(folder, library?.file ?? 'src/lib.rs'), renamed };
    };
    this.#packages = new Map(project.pathsNamed(/^Cargo\.toml$/).map((path) => [parentPath(path), read(path)]));
  }

  packageOf(path: string): Package | undefined {
    return foldersUp(parentPath(path)).flatMap((folder) => this.#packages.get(folder) ?? [])[0];
  }

  /** The name of the library that the file at `from` knows by this one. */
  unrenamed(written: string, from: string): string {
    const folders = foldersUp(this.packageOf(from)?.folder ?? '');
    return folders.map((folder) => this.#packages.get(folder)?.renamed.get(written)).find(Boolean) ?? written;
  }

  /** The project's packages that have a library of this name. */
  librariesNamed(name: string): Package[] {
    return [...this.#packages.values()].filter((each) => each.name === name && this.project.has(each.library));
  }

  /** The file that `mod` declares. `specifier` is `./name`, after any inline modules, or what `#[path]` gives. */
  child(specifier: string, from: string): string | undefined {
    const folders = [from.replace(/\.rs$/, ''), parentPath(from)];
    if (OWNS_FOLDER.test(from) || specifier.endsWith('.rs')) folders.reverse();
    const endings = specifier.endsWith('.rs') ? [''] : ['.rs', '/mod.rs'];
    return folders
      .flatMap((folder) => endings.map((ending) => posix.join(folder, specifier + ending)))
      .find((path) => path !== from && this.project.has(path));
  }

  /** The file that declares this one with `mod`; undefined for the root of a crate. */
  parent(path: string): string | undefined {
    return remembered(this.#parents, path, () => {
      const folder = parentPath(nameOf(path) === 'mod.rs' ? parentPath(path) : path);
      const usual = [`${folder}.rs`, ...['mod.rs', 'lib.rs', 'main.rs'].map((name) => childPath(folder, name))];
      const declares = (other: string): boolean => this.#modulesOf(other).includes(path);
      if (/^(?:lib|main)\.rs$/.test(nameOf(path)) && !this.project.has(childPath(folder, 'mod.rs'))) return undefined;
      const mentioning = (): string[] => this.project.tree.filesMentioning(stemOf(path)).map((each) => each.path);
      return (
        usual.find(declares) ??
        mentioning()
          .filter((other) => this.packageOf(other) === this.packageOf(path))
          .find(declares)
      );
    });
  }

  root(path: string): string {
    const chain = new Set([path]);
    for (const each of chain) chain.add(this.parent(each) ?? each);
    return [...chain].at(-1)!;
  }

  #modulesOf(path: string): (string | undefined)[] {
    const names = this.project.file(path)?.uses.names ?? [];
    return names.filter((name) => name.startsWith('./')).map((specifier) => this.child(specifier, path));
  }
}

/** The name of the module that a file is. */
export function stemOf(path: string): string {
  return nameOf(path.replace(/(?:\/mod)?\.rs$/, ''));
}
