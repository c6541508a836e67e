import { z } from 'zod';
import { findPackages } from '../../packages/find-packages.js';
import { parsePackageRequest } from '../../packages/names.js';
import type { Ecosystem, PackageDetails } from '../../packages/release.js';
import { defineTool } from '../../registry/define-tool.js';
import { findUsedVersion } from '../../sources/used-version.js';
import { locate } from '../../sources/locate.js';
import { day, joined } from '../../platform/wording.js';

type Metadata = PackageDetails['metadata'];

interface PackageItem extends Metadata, Omit<PackageDetails, 'metadata' | 'repository' | 'withdrawn'> {
  /** The `path` with which other tools read its code: the project's version, unless another was asked for. */
  source: string;
  installedVersion?: string;
  /** What a lock file or a manifest asks for, where nothing is installed. */
  required?: { version: string; file: string };
  owner?: string;
  repo?: string;
  directory?: string;
  /** npm: the name again, the repository, and why it is deprecated. */
  path?: string;
  repoUrl?: string;
  deprecated?: string;
  /** PyPI: the repository, and why it was yanked. */
  repository?: string;
  yanked?: string;
}

function itemOf(ecosystem: Ecosystem, details: PackageDetails): Omit<PackageItem, 'source'> {
  const { name, version, description, mainEntry, typeDefinitions, lastPublished, repository, withdrawn } = details;
  const common = { name, version, description, lastPublished, directory: repository?.directory, ...repository?.github };
  return ecosystem === 'npm'
    ? { ...common, path: name, repoUrl: repository?.url, mainEntry, typeDefinitions, deprecated: withdrawn }
    : { ...common, repository: repository?.url, yanked: withdrawn };
}

function renderPackage(item: PackageItem): string {
  const { name, version, lastPublished, installedVersion, repoUrl = item.repository, directory } = item;
  const list = (values: string[] | Record<string, string> = []): string =>
    (Array.isArray(values) ? values : Object.entries(values).map((pair) => pair.join(' '))).join(', ');
  const facts = Object.entries({
    deprecated: item.deprecated,
    yanked: item.yanked,
    installed: installedVersion,
    required: item.required && `${item.required.version} in ${item.required.file}`,
    repository: repoUrl && joined(', folder ', repoUrl, directory),
    main: item.mainEntry,
    types: item.typeDefinitions,
    homepage: item.homepage,
    license: item.license,
    author: item.author,
    keywords: list(item.keywords),
    engines: list(item.engines),
    dependencies: list(item.dependencies),
    'peer dependencies': list(item.peerDependencies),
  });
  const heading = joined(' ', `${name}@${version}`, lastPublished && `(${day(lastPublished)})`, item.description);
  return joined('\n', heading, ...facts.map(([label, value]) => value && `  ${label}: ${value}`));
}

export const packageSearch = defineTool({
  name: 'packageSearch',
  description:
    "Look up an npm or PyPI package: its repository and folder, deprecation, and the version that the caller's project uses.",
  input: z.object({
    name: z.string().trim().min(1).max(300).describe('A name or name@version; for npm also words to search for.'),
    ecosystem: z.enum(['npm', 'python', 'pypi']).default('npm').describe('python and pypi are the same.'),
    searchLimit: z.int().min(1).max(10).default(1).describe('npm only: above 1, search for this many packages.'),
    npmFetchMetadata: z.boolean().optional().describe('Add date, licence, author, keywords and dependencies.'),
    pythonFetchMetadata: z.boolean().optional().describe('The same, for PyPI.'),
    path: z.string().optional().describe("The project whose version to report; by default the caller's."),
  }),
  aliases: { query: 'name', limit: 'searchLimit' },
  example: { name: 'express', ecosystem: 'npm' },
  openWorld: true,
  async run({ name: text, searchLimit: limit, path, ...query }, context) {
    const ecosystem = query.ecosystem === 'npm' ? 'npm' : 'pypi';
    const withMetadata = Boolean(query.npmFetchMetadata || query.pythonFetchMetadata);
    const project = path ? await locate(path, context) : undefined;
    const { packages, total, miss } = await findPackages({ ecosystem, text, limit, needsDate: withMetadata }, context);
    const isPinned = parsePackageRequest(ecosystem, text)?.version !== undefined;
    const items = packages.map((details): PackageItem => {
      const { version, file } = findUsedVersion(ecosystem, details.name, context, project) ?? {};
      const source = `${ecosystem}:${details.name}@${(!isPinned && version) || details.version}`;
      const used = version && file ? { required: { version, file } } : { installedVersion: version };
      return { ...itemOf(ecosystem, details), ...(withMetadata && details.metadata), ...used, source };
    });
    return { packages: items, totalFound: total, reason: miss };
  },
  isEmpty: ({ packages }) => packages.length === 0,
  render({ packages, totalFound, reason }) {
    if (packages.length === 0) return reason ?? 'No packages match.';
    return joined(
      '\n',
      totalFound > 1 && `${packages.length} of ${totalFound} packages`,
      ...packages.map(renderPackage),
    );
  },
  hints({ packages, reason }, { name, ecosystem }) {
    const [first] = packages;
    if (first) {
      const warnings = packages.flatMap((item) =>
        item.deprecated ? [`${item.name}@${item.version} is deprecated.`] : [],
      );
      return [...warnings, `Its code: give explore, or any local tool, the path "${first.source}".`];
    }
    if (!reason || parsePackageRequest(ecosystem === 'npm' ? 'npm' : 'pypi', name)?.version) return [];
    if (ecosystem === 'npm')
      return [{ text: 'Search instead', tool: 'packageSearch', query: { name, searchLimit: 5 } }];
    return ["PyPI has no search, and a package's name can differ from its module's. Try githubSearchRepositories."];
  },
});
