import { join } from 'node:path';
import type { Environment } from '../platform/environment.js';
import { readSmallFile } from '../files/listing/small-files.js';
import { publicOrigin } from './public-registry.js';
import { endpointOf } from './registry-client.js';
import type { Endpoint } from './release.js';
import { uvIndexes } from './uv-settings.js';

/**
 * The indexes in the system's and the user's pip and uv settings; a project's are never read. Extra indexes come first,
 * so that a public namesake cannot stand in for a private package.
 */
export function pipIndexes(environment: Environment): Endpoint[] {
  const settings = new Map(settingsFiles(environment).flatMap((file) => readSettings(readSmallFile(file) ?? '')));
  const setting = (variable: string, key: string): string | undefined =>
    environment.variables[variable] || settings.get(`install.${key}`) || settings.get(`global.${key}`);
  const uv = uvIndexes(environment);
  const extras = [...(setting('PIP_EXTRA_INDEX_URL', 'extra-index-url')?.match(/\S+/g) ?? []), ...uv.extras];
  const main = setting('PIP_INDEX_URL', 'index-url')?.match(/\S+/)?.[0] ?? uv.main ?? `${publicOrigin('pypi')}/simple`;
  const address = setting('PIP_PROXY', 'proxy');
  const proxy = address ? { http_proxy: address, https_proxy: address } : undefined;
  return [...new Set([...extras, main])].map((index) => ({ ...endpointOf(index.replace(/\/*$/, '/')), proxy }));
}

/** An address that an index gave, with the index's credentials if it is on the same origin. */
export function endpointFrom(index: Endpoint, address: string, base: string = index.url): Endpoint {
  const { url, authorization } = endpointOf(address, base);
  const isOwnHost = new URL(url).origin === new URL(index.url).origin;
  return { url, authorization: authorization ?? (isOwnHost ? index.authorization : undefined), proxy: index.proxy };
}

/** Weakest first. */
function settingsFiles({ variables, homeFolder }: Environment): string[] {
  const {
    PIP_CONFIG_FILE,
    XDG_CONFIG_HOME,
    XDG_CONFIG_DIRS,
    APPDATA = homeFolder,
    ProgramData = homeFolder,
  } = variables;
  const isWindows = process.platform === 'win32';
  const system = isWindows
    ? [join(ProgramData, 'pip')]
    : [
        ...(XDG_CONFIG_DIRS || '/etc/xdg').split(':').map((folder) => join(folder, 'pip')),
        '/etc',
        '/Library/Application Support/pip',
      ];
  const user = isWindows
    ? [join(homeFolder, 'pip'), join(APPDATA, 'pip')]
    : [
        join(homeFolder, '.pip'),
        join(XDG_CONFIG_HOME || join(homeFolder, '.config'), 'pip'),
        join(homeFolder, 'Library', 'Application Support', 'pip'),
      ];
  const fileIn = (folder: string): string => join(folder, isWindows ? 'pip.ini' : 'pip.conf');
  return [...system.map(fileIn), ...(PIP_CONFIG_FILE ? [PIP_CONFIG_FILE] : user.map(fileIn))];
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
