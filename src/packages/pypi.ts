import pep440 from '@renovatebot/pep440';
import { z } from 'zod';
import { ToolError } from '../platform/errors.js';
import type { PackageRequest } from './names.js';
import { endpointFrom, pipIndexes } from './pip-settings.js';
import { getDocument, parseJson, type RegistryContext, registryName, RegistryRefusal } from './registry-client.js';
import type { Endpoint, PackageDetails } from './release.js';
import { isOnCodeHost, repositoryLink } from './repository-link.js';
import { type IndexFile, projectFiles } from './simple-index.js';

const SOURCE_LABEL = /^(source|repo|code|git)/i;
// The licence field often holds the whole text of the licence.
const MAX_LICENSE_CHARS = 80;

const text = z.string().nullish();
const infoSchema = z.object({
  version: text,
  summary: text,
  keywords: text,
  home_page: text,
  author: text,
  author_email: text,
  license: text,
  license_expression: text,
  requires_dist: z.array(z.string()).nullish(),
  project_urls: z.record(z.string(), z.string()).nullish(),
});
type Info = z.output<typeof infoSchema>;

/** A pure wheel is what gets installed; failing that, the source archive also has the code of the compiled parts. */
function preferenceFor({ archive: { fileName }, withdrawn }: IndexFile): number {
  const kind = fileName.endsWith('-none-any.whl') ? 2 : fileName.endsWith('.whl') ? 0 : 1;
  return kind + (withdrawn ? 0 : 3);
}

/** As pip chooses: a yanked version or a pre-release only when nothing else fits. */
function chooseFile(files: IndexFile[], wanted = 'latest'): IndexFile | undefined {
  const range = wanted === 'latest' ? '>=0.dev0' : pep440.valid(wanted) ? `==${wanted}` : wanted;
  const versions = [...new Set(files.map(({ version }) => version))].filter((version) => pep440.valid(version));
  const fitting = pep440.validRange(range) ? pep440.filter(versions, range, { prereleases: true }) : [];
  fitting.sort(pep440.rcompare);
  const available = new Set(files.filter(({ withdrawn }) => !withdrawn).map(({ version }) => version));
  const live = fitting.filter((version) => available.has(version));
  const chosen = live.find((version) => !pep440.explain(version)?.is_prerelease) ?? live[0] ?? fitting[0] ?? wanted;
  return files.filter(({ version }) => version === chosen).sort((a, b) => preferenceFor(b) - preferenceFor(a))[0];
}

export async function pypiRelease(
  { name, version }: PackageRequest,
  context: RegistryContext,
): Promise<IndexFile & { index: Endpoint }> {
  const indexes = pipIndexes(context.services.environment);
  let latest: string | undefined;
  for (const index of indexes) {
    // An open index on a file store, such as PyTorch's, answers 403 for a name that it lacks.
    const isOpenExtra = index !== indexes.at(-1) && !index.authorization;
    const files = await projectFiles(index, name, context).catch((error: unknown) => {
      if (!(isOpenExtra && error instanceof RegistryRefusal && error.status === 403)) throw error;
    });
    if (!files?.length) continue;
    const file = chooseFile(files, version);
    if (file) return { ...file, index };
    latest = (chooseFile(files) ?? files.at(-1))!.version;
  }
  if (latest)
    throw new ToolError('not_found', `${name} has no version ${version} in the index. The latest is ${latest}.`);
  throw new ToolError('not_found', `${registryName(indexes.at(-1)!.url)} has no package named ${name}.`);
}

async function infoFromJsonApi(index: Endpoint, path: string, context: RegistryContext): Promise<Info | undefined> {
  if (!index.url.endsWith('/simple/')) return undefined;
  const document = await getDocument(endpointFrom(index, `../pypi/${path}/json`), 'application/json', context);
  if (!document?.type.includes('json')) return undefined;
  return z.object({ info: infoSchema }).safeParse(parseJson(document)).data?.info;
}

/** The header fields that an index may serve beside an archive. */
async function infoFromMetadataFile({ archive }: IndexFile, context: RegistryContext): Promise<Info | undefined> {
  const document = await getDocument({ ...archive, url: archive.url.replace(/\?|$/, '.metadata$&') }, '*/*', context);
  if (!document?.text.startsWith('Metadata-Version')) return undefined;
  const [head = ''] = document.text.split(/\r?\n\r?\n/, 1);
  const all = (field: string): string[] =>
    [...head.matchAll(new RegExp(`^${field}: *(.+)`, 'gim'))].map((match) => match[1]!);
  return {
    summary: all('Summary')[0],
    keywords: all('Keywords')[0],
    home_page: all('Home-page')[0],
    author: all('Author(?:-email)?')[0],
    license: all('License(?:-Expression)?')[0],
    requires_dist: all('Requires-Dist'),
    project_urls: Object.fromEntries(all('Project-URL').map((link) => link.split(/, */, 2))) as Record<string, string>,
  };
}

/** A private index may refuse the routes that it lacks. */
function absentIfRefused(error: unknown): undefined {
  if (error instanceof ToolError && error.kind === 'forbidden') return undefined;
  throw error;
}

/** `isBare` if the index tells nothing but files and versions. */
export async function pypiDetails(
  request: PackageRequest,
  context: RegistryContext,
): Promise<PackageDetails & { isBare: boolean }> {
  const release = await pypiRelease(request, context);
  const { index, name, version } = release;
  const path = request.version ? `${name}/${encodeURIComponent(version)}` : name;
  const published = await infoFromJsonApi(index, path, context).catch(absentIfRefused);
  const info =
    published?.version === version ? published : await infoFromMetadataFile(release, context).catch(absentIfRefused);
  const links = Object.entries({ ...info?.project_urls, ...(info?.home_page && { homepage: info.home_page }) });
  const [, source] =
    links.find(([label, url]) => SOURCE_LABEL.test(label) && isOnCodeHost(url)) ??
    links.find(([label]) => SOURCE_LABEL.test(label) && !/conduct/i.test(label)) ??
    links.find(([, url]) => isOnCodeHost(url)) ??
    [];
  return {
    name,
    version,
    isBare: !info,
    withdrawn: release.withdrawn,
    description: info?.summary || undefined,
    repository: source ? repositoryLink(source) : undefined,
    lastPublished: release.uploaded,
    metadata: {
      keywords: info?.keywords?.match(info.keywords.includes(',') ? /[^,\s][^,]*/g : /\S+/g) ?? undefined,
      homepage: links.find(([label]) => /^home/i.test(label))?.[1],
      author: info?.author || info?.author_email || undefined,
      license: (info?.license_expression || info?.license)?.split('\n')[0]!.slice(0, MAX_LICENSE_CHARS) || undefined,
      dependencies: info?.requires_dist ?? undefined,
    },
  };
}
