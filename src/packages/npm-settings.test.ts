import { expect, test } from 'vitest';
import { readEnvironment } from '../platform/environment.js';
import { temporaryFolder } from '../testing/project.js';
import { NpmRegistry } from './npm-settings.js';
import { publicOrigin } from './public-registry.js';

const npmrc = 'registry = https://mirror.test/npm\n//mirror.test/npm/:_authToken = k9x\n';
function registryWith(variables: object = {}) {
  const HOME = temporaryFolder({ '.npmrc': npmrc });
  return new NpmRegistry(readEnvironment({ HOME, USERPROFILE: HOME, ...variables }), 'pump');
}

test.each([
  [{}, 'https://shell.test/'],
  [{ '.npmrc': '' }, 'https://mirror.test/npm/'],
])("npm's variables count only if no project can have set them: %j", (files, url) => {
  const fromNpm = { npm_config_user_agent: 'npm/10', npm_config_local_prefix: temporaryFolder(files) };
  expect(registryWith({ ...fromNpm, npm_config_registry: 'https://shell.test' }).url).toBe(url);
});

test.each([
  [`${publicOrigin('npm')}/pump/-/a.tgz`, 'https://mirror.test/npm/pump/-/a.tgz', 'Bearer k9x'],
  ['https://mirror.test/files/a.tgz', 'https://mirror.test/files/a.tgz', 'Bearer k9x'],
  ['http://mirror.test/npm/a.tgz', 'http://mirror.test/npm/a.tgz', undefined],
  ['https://mirror.test.evil.test/npm/a.tgz', 'https://mirror.test.evil.test/npm/a.tgz', undefined],
])('a tarball at %s', (address, url, authorization) => {
  expect(registryWith().endpoint(address)).toEqual({ url, authorization });
});
