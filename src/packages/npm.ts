import maxSatisfying from 'semver/ranges/max-satisfying.js';
import validRange from 'semver/ranges/valid.js';
import validVersion from 'semver/functions/valid.js';
import { z } from 'zod';
import { ToolError } from '../platform/errors.js';
import type { PackageRequest } from './names.js';
import { NpmRegistry } from './npm-settings.js';
import { getDocument, parseJson, type RegistryContext, registryName } from './registry-client.js';
import type { Digest, PackageDetails, Release } from './release.js';
import { repositoryLink } from './repository-link.js';

// Registries keep whatever was published, so a field of an odd shape is dropped and fails nothing.
const lenient = <Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> =>
  schema.optional().catch(undefined);
const text = lenient(z.string());
const table = lenient(z.record(z.string(), z.string()));

const manifestSchema = z.object({
  name: z.string(),
  version: z.string(),
  dist: z.object({ tarball: z.string(), integrity: text, shasum: text }),
  deprecated: text,
  description: text,
  main: text,
  types: text,
  typings: text,
  license: text,
  homepage: text,
  keywords: lenient(z.array(z.string())),
  author: lenient(z.union([z.string(), z.object({ name: z.string() }).transform(({ name }) => name)])),
  repository: lenient(
    z.union([z.string().transform((url) => ({ url, directory: '' })), z.object({ url: z.string(), directory: text })]),
  ),
  engines: table,
  dependencies: table,
  peerDependencies: table,
});
type Manifest = z.output<typeof manifestSchema> & { published?: string };

const packumentSchema = z.object({
  versions: z.record(z.string(), z.unknown()).catch({}),
  'dist-tags': table,
  time: table,
});

const searchSchema = z.object({
  total: z.number(),
  objects: z.array(z.object({ package: z.object({ name: z.string(), version: z.string(), date: text }) })),
});

async function getJson(registry: NpmRegistry, path: string, context: RegistryContext): Promise<unknown> {
  const document = await getDocument(registry.endpoint(path), 'application/json', context);
  return document && parseJson(document);
}

/** The list of all versions can pass 10 MB, so it is read only for a range, a date, or a registry with nothing else. */
async function findManifest(
  { name, version = 'latest' }: PackageRequest,
  context: RegistryContext,
  needsDate = false,
): Promise<Manifest> {
  const registry = new NpmRegistry(context.services.environment, name);
  const path = name.replace('/', '%2f');
  if (!needsDate && (validVersion(version) || !validRange(version))) {
    const { data } = manifestSchema.safeParse(
      await getJson(registry, `${path}/${encodeURIComponent(version)}`, context),
    );
    if (data) return data;
  }
  const { data: all } = packumentSchema.safeParse(await getJson(registry, path, context));
  const versions = Object.keys(all?.versions ?? {});
  if (!all || versions.length === 0) {
    throw new ToolError('not_found', `${registryName(registry.url)} has no package named ${name}.`);
  }
  const tags = new Map(Object.entries(all['dist-tags'] ?? {}));
  const latest = tags.get('latest') ?? versions.at(-1)!;
  // As npm does, a range takes the version that is tagged latest if that fits, though a higher one may be out.
  const best = (among: string[]): string | null => maxSatisfying(among, version === 'latest' ? '*' : version);
  const chosen = tags.get(version) ?? (tags.has('latest') ? best([latest]) : null) ?? best(versions) ?? '';
  const { data } = manifestSchema.safeParse(all.versions[chosen]);
  if (data) return { ...data, published: all.time?.[chosen] };
  throw new ToolError('not_found', `${name} has no version ${version} in the registry. The latest is ${latest}.`);
}

function digestOf({ integrity, shasum }: Manifest['dist']): Digest | undefined {
  const [, algorithm, base64] = /\b(sha512|sha384|sha256|sha1)-([\w+/=]+)/.exec(integrity ?? '') ?? [];
  if (algorithm) return { algorithm, hex: Buffer.from(base64!, 'base64').toString('hex') };
  return shasum ? { algorithm: 'sha1', hex: shasum } : undefined;
}

export async function npmRelease(request: PackageRequest, context: RegistryContext): Promise<Release> {
  const { version, dist, deprecated } = await findManifest(request, context);
  const endpoint = new NpmRegistry(context.services.environment, request.name).endpoint(dist.tarball);
  const archive = { ...endpoint, fileName: 'package.tgz', digest: digestOf(dist) };
  return { name: request.name, version, archive, withdrawn: deprecated || undefined };
}

export async function npmDetails(
  request: PackageRequest,
  context: RegistryContext,
  needsDate = false,
): Promise<PackageDetails> {
  const manifest = await findManifest(request, context, needsDate);
  const { name, version, description, repository, keywords, license, homepage, author, engines } = manifest;
  const { dependencies, peerDependencies } = manifest;
  return {
    name,
    version,
    description,
    withdrawn: manifest.deprecated || undefined,
    repository: repository?.url ? repositoryLink(repository.url, repository.directory) : undefined,
    mainEntry: manifest.main,
    typeDefinitions: manifest.types ?? manifest.typings,
    lastPublished: manifest.published,
    metadata: { keywords, license, homepage, author, engines, dependencies, peerDependencies },
  };
}

export async function searchNpm(
  words: string,
  size: number,
  context: RegistryContext,
): Promise<{ packages: PackageDetails[]; total: number }> {
  const registry = new NpmRegistry(context.services.environment, words);
  const query = new URLSearchParams({ text: words, size: String(size) });
  const { data } = searchSchema.safeParse(await getJson(registry, `-/v1/search?${query}`, context));
  if (!data) {
    throw new ToolError(
      'invalid',
      `${registryName(registry.url)} has no search. Give an exact name and searchLimit 1.`,
    );
  }
  const packages = data.objects.slice(0, size).map(async ({ package: { name, version, date } }) => {
    const details = await npmDetails({ name, version }, context).catch((error: unknown) => {
      // The search index lags behind, and still lists what was unpublished.
      if (error instanceof ToolError && error.kind === 'not_found') return undefined;
      throw error;
    });
    return details ? [{ ...details, lastPublished: date }] : [];
  });
  return { packages: (await Promise.all(packages)).flat(), total: data.total };
}
