import { createHash } from 'node:crypto';
import { type Entries, tarball } from './archives.js';
import { type Answer, type Handler, localServer, quickRetries } from './local-server.js';
import { type Files, openProject, type ProjectOptions, temporaryFolder } from './project.js';

/** By path. Anything else is a 404. */
export type Pages = Record<string, Answer | Handler>;

export async function serveRegistry(pagesAt: (url: string) => Pages) {
  const server = await localServer((seen, response) => {
    const page = pages[seen.path] ?? { status: 404 };
    return typeof page === 'function' ? page(seen, response) : page;
  });
  const pages = pagesAt(server.url);
  return { ...server, pages };
}

const digestOf = (bytes: Buffer, algorithm: string, encoding: 'hex' | 'base64' = 'hex') =>
  createHash(algorithm).update(bytes).digest(encoding);

/** An npm package's pages. Its last version is the latest; `files` go into that version's tarball. */
export function npmPages(
  url: string,
  name: string,
  versions: Record<string, { files?: Entries; [field: string]: unknown }>,
): Pages {
  const path = `/${name.replace('/', '%2f')}`;
  const pages: Pages = {};
  const manifests: Record<string, object> = {};
  for (const [version, { files = { 'index.js': version }, ...fields }] of Object.entries(versions)) {
    const archive = tarball(
      Object.fromEntries(Object.entries(files).map(([file, entry]) => [`package/${file}`, entry])),
    );
    const dist = {
      tarball: `${url}/${name}/-/${version}.tgz`,
      integrity: `sha512-${digestOf(archive, 'sha512', 'base64')}`,
    };
    manifests[version] = { name, version, dist, ...fields };
    pages[`/${name}/-/${version}.tgz`] = { body: archive };
    pages[`${path}/${version}`] = pages[`${path}/latest`] = { body: manifests[version] };
  }
  const latest = Object.keys(versions).at(-1)!;
  pages[path] = {
    body: { name, versions: manifests, 'dist-tags': { latest }, time: { [latest]: '2024-05-01T00:00:00Z' } },
  };
  return pages;
}

/** A Python project's pages in the HTML form of the simple API. */
export function simplePages(name: string, files: Record<string, Buffer>, yanked: Record<string, string> = {}): Pages {
  const anchors = Object.entries(files).map(([file, bytes]) => {
    const mark = file in yanked ? ` data-yanked="${yanked[file]}"` : '';
    return `<a href="../../files/${file}#sha256=${digestOf(bytes, 'sha256')}"${mark}>${file}</a><br>`;
  });
  return {
    [`/simple/${name}/`]: { headers: { 'content-type': 'text/html' }, body: `<html><body>${anchors.join('\n')}` },
    ...Object.fromEntries(Object.entries(files).map(([file, body]) => [`/files/${file}`, { body }])),
  };
}

/** Variables for a user with this home folder and none of the developer's npm or pip settings. */
export function registryVariables(home: Files): NodeJS.ProcessEnv {
  const folder = temporaryFolder(home);
  const inherited = Object.keys(process.env).filter((name) => /^(npm_config_|pip_|uv_|xdg_config_home$)/i.test(name));
  return {
    ...Object.fromEntries(inherited.map((name) => [name, undefined])),
    HOME: folder,
    USERPROFILE: folder,
    APPDATA: folder,
  };
}

/** A project whose npm registry and Python index are one local server. */
export async function openRegistry(pagesAt: (url: string) => Pages, files: Files = {}, options: ProjectOptions = {}) {
  const registry = await serveRegistry(pagesAt);
  const addresses = { NPM_CONFIG_REGISTRY: registry.url, PIP_INDEX_URL: `${registry.url}/simple` };
  const variables = { ...registryVariables({}), ...addresses, ...options.variables };
  return { ...registry, ...openProject(files, { variables, config: { ...quickRetries, ...options.config } }) };
}
