// Several repositories' indexes read as one, so that the resolver follows an import without knowing of the border.
import { randomUUID } from 'node:crypto';
import { extname } from 'node:path';
import type { IndexedFile } from '../../store/indexed-file.js';
import type { ProjectIndex } from '../../snapshot/project-index.js';
import { nameOf } from '../../files/paths.js';
import { mountNamed, mountOf, withoutMount } from '../model/mounts.js';
import type { GraphIndex } from '../model/project.js';
import { ecosystems } from './ecosystems.js';

/** Other languages share names without imports, which would tie repositories that have no tie. */
const CROSSING = new Set([...ecosystems.flatMap(({ extensions }) => extensions), 'json'].map((each) => `.${each}`));

const crosses = ({ path }: IndexedFile): boolean =>
  CROSSING.has(extname(path)) || ecosystems.some(({ manifest }) => manifest.test(nameOf(path)));

/** Another repository's index, with its paths under a folder of its own. */
export class Mount {
  readonly folder: string;
  /** An index that is opened anew counts its generations anew. */
  readonly id = randomUUID();
  /** A file that has not changed stays the same object, by which the graph keeps what it has decoded. */
  readonly #mounted = new WeakMap<IndexedFile, IndexedFile>();
  readonly #originals = new WeakMap<IndexedFile, IndexedFile>();

  constructor(
    name: string,
    readonly index: ProjectIndex,
  ) {
    this.folder = mountNamed(name);
  }

  take(files: readonly IndexedFile[]): IndexedFile[] {
    return files.filter(crosses).map((file) => {
      if (!this.#mounted.has(file)) {
        const mounted = { ...file, path: `${this.folder}/${file.path}` };
        this.#mounted.set(file, mounted);
        this.#originals.set(mounted, file);
      }
      return this.#mounted.get(file)!;
    });
  }

  originalOf(file: IndexedFile): IndexedFile {
    return this.#originals.get(file)!;
  }
}

export class MountedIndex implements GraphIndex {
  readonly #mounts: Map<string, Mount>;
  #listed?: { generation: string; files: IndexedFile[] };

  constructor(
    private readonly home: ProjectIndex,
    mounts: Mount[],
    readonly published: ReadonlySet<string>,
  ) {
    const inOrder = mounts.toSorted((a, b) => (a.folder < b.folder ? -1 : 1));
    this.#mounts = new Map(inOrder.map((mount) => [mount.folder, mount]));
  }

  /** Changes with any of the indexes, with which they are, and with what they publish. */
  get generation(): string {
    const mounts = [...this.#mounts.values()].map(({ id, index }) => `${id} ${index.generation}`);
    return [this.home.generation, ...mounts, ...[...this.published].sort()].join('\0');
  }

  get listing(): ProjectIndex['listing'] {
    return this.home.listing;
  }

  files(): readonly IndexedFile[] {
    const { generation } = this;
    if (this.#listed?.generation !== generation)
      this.#listed = { generation, files: this.#gather((index) => index.files()) };
    return this.#listed.files;
  }

  file(path: string): IndexedFile | undefined {
    const mount = this.#mounts.get(mountOf(path));
    const file = (mount?.index ?? this.home).file(mount ? withoutMount(path) : path);
    return mount && file ? mount.take([file])[0] : file;
  }

  filesDefining(name: string): IndexedFile[] {
    return this.#gather((index) => index.filesDefining(name));
  }

  filesMentioning(name: string): IndexedFile[] {
    return this.#gather((index) => index.filesMentioning(name));
  }

  facts(file: IndexedFile): ReturnType<ProjectIndex['facts']> {
    return this.#read(file, (index, own) => index.facts(own));
  }

  uses(file: IndexedFile): ReturnType<ProjectIndex['uses']> {
    return this.#read(file, (index, own) => index.uses(own));
  }

  source(file: IndexedFile): string | undefined {
    return this.#read(file, (index, own) => index.source(own));
  }

  #gather(select: (index: ProjectIndex) => readonly IndexedFile[]): IndexedFile[] {
    return select(this.home).concat(...[...this.#mounts.values()].map((mount) => mount.take(select(mount.index))));
  }

  #read<Result>(file: IndexedFile, read: (index: ProjectIndex, own: IndexedFile) => Result): Result {
    const mount = this.#mounts.get(mountOf(file.path));
    return mount ? read(mount.index, mount.originalOf(file)) : read(this.home, file);
  }
}
