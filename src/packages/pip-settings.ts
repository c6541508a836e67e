import { join } from 'node:path';
import type { Environment } from '../platform/environment.js';
import { readSmallFile } from '../files/listing/small-files.js';
import { publicOrigin } from './public-registry.js';
import { endpointOf } from './registry-client.js';
import type { Endpoint } from './release.js';

/**
 * The indexes in the system's and the user's pip settings; a project's are never read. Extra indexes come first,
 * so that a public namesake cannot stand in for a private package.
 */
export function pipIndexes(environment: Environment): Endpoint[] {
  const settings = new Map(settingsFiles(environment).flatMap((file) => readSettings(readSmallFile(file) ?? '')));
  const setting = (variable: string, key: string): string | undefined =>
    environment.variables[variable] || settings.get(`install.${key}`) || settings.get(`global.${key}`);
  const extras = setting('PIP_EXTRA_INDEX_URL', 'extra-index-url')?.match(/\S+/g) ?? [];
  const main = setting('PIP_INDEX_URL', 'index-url')?.match(/\S+/)?.[0] ?? `${publicOrigin('pypi')}/simple`;
  return [...extras, main].map((address) => endpointOf(address.replace(/\/*$/, '/')));
}

/** An address that an index gave, with the index's credentials if it is on the same origin. */
export function endpointFrom(index: Endpoint, address: string, base: string = index.url): Endpoint {
  const { url, authorization } = endpointOf(address, base);
  const isOwnHost = new URL(url).origin === new URL(index.url).origin;
  return { url, authorization: authorization ?? (isOwnHost ? index.authorization : undefined) };
}

/** Weakest first. */
function settingsFiles({ variables, homeFolder }: Environment): string[] {
  const { PIP_CONFIG_FILE, XDG_CONFIG_HOME, APPDATA = homeFolder, ProgramData = homeFolder } = variables;
  const [system, ...user] =
    process.platform === 'win32'
      ? [ProgramData, homeFolder, APPDATA].map((folder) => join(folder, 'pip', 'pip.ini'))
      : [
          '/etc',
          join(homeFolder, '.pip'),
          join(XDG_CONFIG_HOME || join(homeFolder, '.config'), 'pip'),
          join(homeFolder, 'Library', 'Application Support', 'pip'),
        ].map((folder) => join(folder, 'pip.conf'));
  return [system!, ...(PIP_CONFIG_FILE ? [PIP_CONFIG_FILE] : user)];
}

/** Python's dialect of INI, which JavaScript's parsers do not read: `:` as well as `=`, and indented continuations. */
function readSettings(text: string): [string, string][] {
  const settings: [string, string][] = [];
  let section = '';
  for (const line of text.split(/[\r\n]+/).filter((candidate) => !/^\s*([#;]|$)/.test(candidate))) {
    const [, key, value] = /^\s*([\w-]+)\s*(?:=|:(?!\/\/))(.*)/.exec(line) ?? [];
    const last = settings.at(-1);
    if (key) settings.push([`${section}.${key.toLowerCase().replaceAll('_', '-')}`, value!.trim()]);
    else if (line.trim().startsWith('[')) section = line.trim().slice(1, -1);
    else if (last) last[1] += ` ${line.trim()}`;
  }
  return settings;
}
