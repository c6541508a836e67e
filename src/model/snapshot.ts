// What every feature reads: the trees of one repository or of many, as one.
import { formatIdentifier, splitIdentifier } from '../files/identifiers.js';
import type { Listing } from '../files/listing/listing.js';
import type { Location, Root } from '../files/location.js';
import { isUnder } from '../files/paths.js';
import { groupBy, sumOf } from '../platform/collections.js';
import type { FileFacts } from '../syntax/facts.js';
import { joinPostings, type HeldPostings, Terms, type Unseen } from './terms.js';
import type { FileRef, Tree } from './tree.js';

export interface Member {
  tree: Tree;
  /** Absent for the home repository: the one that was asked about, which comes first. */
  location?: Location;
  /** The paths of the packages that the other members may import. */
  published?: string[];
}

/**
 * An address names one file of a snapshot, as replies give it and tools take it: a path in the home repository, and
 * an identifier such as `billing::src/tax.ts` in any other.
 */
export class Snapshot {
  readonly #byTree: Map<Tree, Member[]>;
  readonly #byName = new Map<string, Tree>();
  #listed?: { generation: number; files: FileRef[] };
  #joined?: { parts: HeldPostings[]; terms: Terms };

  constructor(
    readonly members: readonly Member[],
    private readonly unseen?: Unseen,
  ) {
    this.#byTree = groupBy([...members], ({ tree }) => tree);
    for (const { tree, location } of members) if (location) this.#byName.set(location.root.name, tree);
  }

  get hasHome(): boolean {
    return this.members.length > 0 && !this.members[0]!.location;
  }

  get home(): Tree {
    return this.members[0]!.tree;
  }

  get listing(): Listing {
    return this.home.listing;
  }

  /** Rises with every change to a file. */
  get generation(): number {
    return sumOf(this.members, ({ tree }) => tree.generation);
  }

  /** Whether it is made of just these. */
  consistsOf(members: readonly Member[]): boolean {
    const isSame = ({ tree, location, published }: Member, at: number): boolean => {
      const own = this.members[at]!;
      return (
        tree === own.tree &&
        location?.root.name === own.location?.root.name &&
        location?.relativePath === own.location?.relativePath &&
        published?.join('\0') === own.published?.join('\0')
      );
    };
    return members.length === this.members.length && members.every(isSame);
  }

  /** The place that a file was taken from; undefined in the home repository. */
  locationOf({ source, path }: Pick<FileRef, 'source' | 'path'>): Location | undefined {
    return this.#byTree.get(source)?.find(({ location }) => !location || isUnder(path, location.relativePath))
      ?.location;
  }

  addressOf(file: Pick<FileRef, 'source' | 'path'>): string {
    const root = this.#byName.size > 0 ? this.locationOf(file)?.root : undefined;
    return root ? formatIdentifier(root, file.path) : file.path;
  }

  /** The identifier of an address, or of a symbol there. `home` is the root that was asked about. */
  identifierAt(home: Root, address: string, symbol?: string): string {
    const file = this.file(address);
    return formatIdentifier((file && this.locationOf(file)?.root) ?? home, file?.path ?? address, symbol);
  }

  file(address: string): FileRef | undefined {
    const identifier = this.#byName.size > 0 && address.includes('::') ? splitIdentifier(address) : undefined;
    return (identifier && this.#byName.get(identifier.source)?.file(identifier.path)) ?? this.home.file(address);
  }

  /** Member by member, as all lists are. */
  files(): readonly FileRef[] {
    if (this.members.length === 1) return this.home.files();
    const { generation } = this;
    if (this.#listed?.generation !== generation)
      this.#listed = { generation, files: this.#gather((tree) => tree.files()) };
    return this.#listed.files;
  }

  filesDefining(name: string): FileRef[] {
    return this.#gather((tree) => tree.filesDefining(name));
  }

  filesMentioning(name: string): FileRef[] {
    return this.#gather((tree) => tree.filesMentioning(name));
  }

  facts(file: FileRef): FileFacts | undefined {
    return file.source.facts(file);
  }

  uses(file: FileRef): FileFacts['uses'] {
    return file.source.uses(file);
  }

  text(file: FileRef): string | undefined {
    return file.source.text(file);
  }

  /** Those of the home repository. Without one, those of all members, so that one ranking counts words over all. */
  async terms(): Promise<Terms> {
    if (this.hasHome) return this.home.terms();
    const trees = [...this.#byTree.keys()];
    const parts = trees.map((tree) => tree.heldPostings!);
    if (!this.#joined?.parts.every((part, at) => part === parts[at])) {
      const postings = joinPostings(parts, (file) => this.locationOf(file) !== undefined);
      this.#joined = { parts, terms: new Terms(postings, this.unseen) };
    }
    return this.#joined.terms;
  }

  #gather(select: (tree: Tree) => readonly FileRef[]): FileRef[] {
    return ([] as FileRef[]).concat(...[...this.#byTree.keys()].map(select));
  }
}
