// Finds what Python has installed, by reading folders. Nothing is run.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

/** Sorted; none if the folder cannot be read. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    return [];
  }
}

/** The virtual environments directly in a folder, whatever their names. */
export function virtualEnvironmentsIn(folder: string): string[] {
  return namesIn(folder)
    .map((name) => join(folder, name))
    .filter((child) => existsSync(join(child, 'pyvenv.cfg')));
}

export function sitePackagesOf(environment: string): string[] {
  const versioned = namesIn(join(environment, 'lib')).map((version) => join('lib', version));
  return ['Lib', ...versioned].map((lib) => join(environment, lib, 'site-packages')).filter(existsSync);
}
