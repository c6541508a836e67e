import { fileURLToPath, pathToFileURL } from 'node:url';

const isWindows = process.platform === 'win32';

export function uriOf(path: string, windows: boolean = isWindows): string {
  return pathToFileURL(path, { windows }).href;
}

/**
 * Servers spell one file in several ways (`c%3A`, `%40`), so only paths are ever compared.
 * Undefined for what is no file, such as a class inside a jar.
 */
export function pathOf(uri: string, windows: boolean = isWindows): string | undefined {
  if (!uri.startsWith('file:')) return undefined;
  return fileURLToPath(uri, { windows }).replace(/^[a-z]:/, (drive) => drive.toUpperCase());
}
