import { dirname, join } from 'node:path';
import { readSmallFile } from '../files/listing/small-files.js';
import { pathWithin } from '../files/location.js';
import { normalizePythonName } from './names.js';
import type { Ecosystem } from './release.js';
import { namesIn, sitePackagesOf, virtualEnvironmentsIn } from './virtual-environments.js';

function npmVersions(folder: string, name: string): unknown[] {
  // The second is where pnpm keeps what the workspace's other packages depend on.
  return ['node_modules', 'node_modules/.pnpm/node_modules'].map((modules) => {
    try {
      const text = readSmallFile(join(folder, modules, name, 'package.json')) ?? '{}';
      const manifest = JSON.parse(text) as Record<string, unknown>;
      // Under an alias, the folder holds another package.
      return manifest.name === name ? manifest.version : undefined;
    } catch {
      return undefined;
    }
  });
}

function pythonVersions(folder: string, name: string): unknown[] {
  return virtualEnvironmentsIn(folder)
    .flatMap(sitePackagesOf)
    .flatMap(namesIn)
    .map((entry) => /^([^-]+)-([^-]+)\.dist-info$/.exec(entry))
    .map((match) => (match && normalizePythonName(match[1]!) === name ? match[2] : undefined));
}

/** The version in the nearest `node_modules` or virtual environment, from `folder` up to `top`. Nothing is run. */
export function installedVersion(ecosystem: Ecosystem, name: string, folder: string, top: string): string | undefined {
  const versions = ecosystem === 'npm' ? npmVersions(folder, name) : pythonVersions(folder, name);
  const found = versions.find(
    (version): version is string => typeof version === 'string' && /^\d[\w.+!-]*$/.test(version),
  );
  const isTop = !pathWithin(top, folder);
  return found ?? (isTop ? undefined : installedVersion(ecosystem, name, dirname(folder), top));
}
