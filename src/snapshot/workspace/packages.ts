// Which repository of a workspace provides a package, and which use it.
import { extname } from 'node:path';
import { LRUCache } from 'lru-cache';
import type { FileRef, Tree } from '../../model/tree.js';
import type { CallContext } from '../../platform/call-context.js';
import { remembered } from '../../platform/collections.js';
import { defineService } from '../../platform/services.js';
import { topOf } from '../../sources/data-sources.js';
import { modulesIn } from '../../syntax/uses/facts.js';
import { escapeRegex } from '../../files/bounded-regex.js';
import { listingOf } from '../../files/listing/listings.js';
import { Pace } from '../../platform/pace.js';
import type { Root } from '../../files/location.js';
import { searchText } from '../../files/text-search/search.js';
import { ecosystems } from './ecosystems.js';
import { keyOf, Manifests, type Package } from './manifests.js';

const MAX_REMEMBERED = 10_000;

const memory = defineService({
  create: () => ({
    manifests: new LRUCache<string, Manifests>({ max: MAX_REMEMBERED }),
    searches: new LRUCache<string, boolean>({ max: MAX_REMEMBERED }),
    imports: new WeakMap<FileRef, string[][]>(),
    importsOfIndex: new WeakMap<Tree, { generation: number; imports: string[][] }>(),
  }),
});

interface Offer {
  root: Root;
  package: Package;
}

/** The packages of one workspace, as its manifests stand at one call. */
export class WorkspacePackages {
  readonly #manifests = new Map<Root, Manifests>();
  /** By `keyOf` the name that code imports. */
  readonly #offers = new Map<string, Offer[]>();

  private constructor(private readonly context: CallContext) {}

  static async of(roots: Root[], context: CallContext): Promise<WorkspacePackages> {
    const packages = new WorkspacePackages(context);
    const known = context.services.get(memory).manifests;
    const pace = new Pace(context.signal);
    for (const root of roots) {
      if (!known.get(root.path)?.isCurrent) known.set(root.path, new Manifests(root.path));
      packages.#add(root, known.get(root.path)!);
      if (pace.isDue) await pace.rest();
    }
    return packages;
  }

  /** What other repositories get from this one. A name that several offer alike is nobody's. */
  publishedBy(root: Root): Package[] {
    return this.#manifests.get(root)!.packages.filter((each) => {
      const offers = this.#bestOffers(keyOf(each.ecosystem, each.name));
      return offers.length === 1 && offers[0]!.package === each;
    });
  }

  /** The repositories that provide what this one imports, beginning with the imports of the file at `first`. */
  async providersOf(root: Root, index: Tree, first?: string): Promise<Root[]> {
    const declared = ecosystems
      .filter(({ packagesOf }) => !packagesOf)
      .flatMap((ecosystem) =>
        [...this.#manifests.get(root)!.required(ecosystem)].map((name) => [keyOf(ecosystem, name)]),
      );
    const providers = new Set<Root>();
    const all = await importsOf(index, this.context);
    const file = first ? index.file(first) : undefined;
    for (const keys of [...(file ? importsIn(index, file) : []), ...all, ...declared]) {
      const key = keys.find((each) => this.#offers.has(each));
      if (!key || this.#offers.get(key)!.some((offer) => offer.root === root)) continue;
      const [offer, ...rivals] = this.#bestOffers(key) as [Offer, ...Offer[]];
      if (rivals.length === 0) providers.add(offer.root);
      else
        this.context.warn(
          `Not followed: ${offer.package.name}, which both ${offer.root.name} and ${rivals[0]!.root.name} provide.`,
        );
    }
    return [...providers];
  }

  /** Whether a repository's manifests ask for one of these packages. */
  requires(root: Root, packages: Package[]): boolean {
    return packages.some(({ ecosystem, requiredAs }) => this.#manifests.get(root)!.required(ecosystem).has(requiredAs));
  }

  #add(root: Root, manifests: Manifests): void {
    this.#manifests.set(root, manifests);
    for (const each of manifests.packages) {
      const offers = remembered(this.#offers, keyOf(each.ecosystem, each.name), () => []);
      if (offers.at(-1)?.root !== root) offers.push({ root, package: each });
    }
  }

  /** A package near the top of its repository beats a copy deep in another. */
  #bestOffers(key: string): Offer[] {
    const offers = this.#offers.get(key)!;
    const least = Math.min(...offers.map((offer) => offer.package.depth));
    return offers.filter((offer) => offer.package.depth === least);
  }
}

/** For each distinct import in an index, the packages that it may lie in. */
async function importsOf(index: Tree, { services, signal }: CallContext): Promise<string[][]> {
  const { imports, importsOfIndex } = services.get(memory);
  const { generation } = index;
  const known = importsOfIndex.get(index);
  if (known?.generation === generation) return known.imports;
  const all = new Map<string | undefined, string[]>();
  const pace = new Pace(signal);
  for (const file of index.files()) {
    if (!imports.has(file)) imports.set(file, importsIn(index, file));
    for (const keys of imports.get(file)!) all.set(keys[0], keys);
    if (pace.isDue) await pace.rest();
  }
  importsOfIndex.set(index, { generation, imports: [...all.values()] });
  return [...all.values()];
}

function importsIn(index: Tree, file: FileRef): string[][] {
  const ecosystem = ecosystems.find(({ extensions }) => extensions.includes(extname(file.path).slice(1)));
  const uses = ecosystem?.packagesOf && index.uses(file);
  if (!uses) return [];
  return modulesIn(uses)
    .filter((specifier) => !specifier.startsWith('.'))
    .map((specifier) => ecosystem.packagesOf!(specifier).map((name) => keyOf(ecosystem, name)));
}

/** Whether a repository's code has `word`, or else an import of one of the packages. It needs no index. */
export async function mayUse(
  root: Root,
  packages: Package[],
  word: string | undefined,
  context: CallContext,
): Promise<boolean> {
  const imports = new Set(packages.map(({ ecosystem, name }) => ecosystem.importOf(name)));
  const pattern = word ? escapeRegex(word) : [...imports].join('|');
  const include = [...new Set(packages.flatMap(({ ecosystem }) => ecosystem.extensions))].map((each) => `*.${each}`);
  const { searches } = context.services.get(memory);
  const key = [(await listingOf(topOf(root), context)).version, root.path, pattern, include].join('\0');
  if (!searches.has(key))
    searches.set(key, (await searchText(topOf(root), { pattern, include }, context)).files.length > 0);
  return searches.get(key)!;
}
