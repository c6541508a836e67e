import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { parse } from 'ini';
import findCredentials from 'registry-auth-token';
import type { Environment } from '../platform/environment.js';
import { readSmallFile } from '../files/listing/small-files.js';
import { publicOrigin } from './public-registry.js';
import { endpointOf } from './registry-client.js';
import type { Endpoint } from './release.js';

type Settings = Record<string, string>;

/** The registry that serves one package name, by the user's `.npmrc` and variables. A project's is never read. */
export class NpmRegistry {
  readonly url: string;
  readonly #login?: string;
  readonly #credentials: Settings;
  readonly #proxy: Endpoint['proxy'];

  constructor(environment: Environment, packageName: string) {
    const settings = userSettings(environment);
    const [scope] = packageName.split('/');
    const address = settings[`${scope}:registry`] || settings.registry || publicOrigin('npm');
    ({ url: this.url, authorization: this.#login } = endpointOf(address.replace(/\/*$/, '/')));
    const proxy = [settings['https-proxy'], settings.proxy].find((value) => value && !/^(null|false)$/.test(value));
    this.#proxy = proxy
      ? { http_proxy: proxy, https_proxy: proxy, ...(settings.noproxy && { no_proxy: settings.noproxy }) }
      : undefined;
    // Only keys such as `//host/:_authToken`: a bare `_auth` names no host that it could be kept to.
    this.#credentials = Object.fromEntries(Object.entries(settings).filter(([key]) => key.startsWith('//')));
  }

  /** A path of the registry, or a tarball's address. */
  endpoint(address: string): Endpoint {
    // Mirrors pass on the public registry's tarball addresses; npm too fetches those from the mirror.
    const { url } = endpointOf(address.replace(`${publicOrigin('npm')}/`, this.url), this.url);
    if (url.startsWith('http:') && this.url.startsWith('https:')) return { url, proxy: this.#proxy };
    const isOwnHost = new URL(url).origin === new URL(this.url).origin;
    const own = isOwnHost ? (this.#login ?? this.#authorizationFor(this.url)) : undefined;
    return { url, authorization: this.#authorizationFor(url) ?? own, proxy: this.#proxy };
  }

  #authorizationFor(url: string): string | undefined {
    const found = findCredentials(url, { npmrc: this.#credentials, recursive: true });
    return found && `${found.type} ${found.token}`;
  }
}

function userSettings({ variables, homeFolder }: Environment): Settings {
  const fromVariables = settingsOfVariables(variables);
  const expand = (text: string): string => text.replace(/\$\{(\w+)\??\}/g, (_, name: string) => variables[name] ?? '');
  const atHome = (path: string): string => resolve(homeFolder, path.replace(/^~[/\\]/, ''));
  const settingsIn = (file: string): Settings =>
    Object.fromEntries(
      Object.entries(parse(readSmallFile(atHome(file)) ?? '')).map(([key, value]) => [
        expand(key),
        expand(String(value)),
      ]),
    );
  const own = { ...settingsIn(fromVariables.userconfig ?? '.npmrc'), ...fromVariables };
  const usualPrefix =
    process.platform === 'win32' ? join(variables.APPDATA ?? homeFolder, 'npm') : dirname(dirname(process.execPath));
  return { ...settingsIn(own.globalconfig ?? join(own.prefix ?? usualPrefix, 'etc', 'npmrc')), ...own };
}

function settingsOfVariables(variables: NodeJS.ProcessEnv): Settings {
  // npm and npx export their settings to what they start, in lower case, with the project's .npmrc merged in.
  const { npm_config_user_agent: starter, npm_config_local_prefix: project } = variables;
  const mayBeTheProjects = starter && (!project || existsSync(join(project, '.npmrc')));
  const prefix = mayBeTheProjects ? /^NPM_CONFIG_/ : /^npm_config_/i;
  const settings: Settings = {};
  for (const [name, value] of Object.entries(variables)) {
    const key = name.replace(prefix, '');
    if (key !== name && value) settings[key.startsWith('//') ? key : key.toLowerCase().replace(/(?!^)_/g, '-')] = value;
  }
  return settings;
}
