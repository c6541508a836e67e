// Registries as companies set them up.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readEnvironment } from '../platform/environment.js';
import { zipFile } from '../testing/archives.js';
import { temporaryFolder } from '../testing/project.js';
import { npmPages, openRegistry, registryVariables, serveRegistry, simplePages } from '../testing/registries.js';
import { NpmRegistry } from './npm-settings.js';
import { pipIndexes } from './pip-settings.js';

const wheel = (version: string) => ({
  [`pump-${version}-py3-none-any.whl`]: zipFile({ 'pump.py': `v = '${version}'\n` }),
});

test.each([
  ['answers 403 for what it lacks', { '/simple/pump/': { status: 403 } }, 'pypi:pump'],
  ['has only an old copy', simplePages('pump', wheel('1.0')), 'pypi:pump@2.0'],
])('an extra index that %s does not hide the main one', async (_how, pages, source) => {
  const variables = { PIP_EXTRA_INDEX_URL: `${(await serveRegistry(() => pages)).url}/simple` };
  const { text } = await openRegistry(() => simplePages('pump', wheel('2.0')), {}, { variables });
  expect(await text('read_file', { path: `${source}::pump.py` })).toContain("v = '2.0'");
});

test('an extra index that refuses its credentials does not give way to a public namesake', async () => {
  const { url } = await serveRegistry(() => ({ '/simple/pump/': { status: 403 } }));
  const variables = { PIP_EXTRA_INDEX_URL: `${url.replace('//', '//ann:old@')}/simple` };
  const { text } = await openRegistry(() => simplePages('pump', wheel('2.0')), {}, { variables });
  expect(await text('read_file', { path: 'pypi:pump::pump.py' })).toContain('refused access');
});

test('a range takes the version that is tagged latest, as npm does', async () => {
  const { text } = await openRegistry((url) => npmPages(url, 'pump', { '1.9.0': {}, '1.2.0': {} }));
  expect(await text('read_file', { path: 'npm:pump@^1::index.js' })).toContain('npm:pump@1.2.0');
  expect(await text('read_file', { path: 'npm:pump@^1.5::index.js' })).toContain('npm:pump@1.9.0');
});

test("npm's global settings and its proxy are read", () => {
  const prefix = temporaryFolder({ 'etc/npmrc': 'registry=https://m.test/npm\nhttps-proxy=http://p.test:1\n' });
  const registry = new NpmRegistry(readEnvironment(registryVariables({ '.npmrc': `prefix=${prefix}` })), 'pump');
  expect(registry.endpoint('pump')).toMatchObject({
    url: 'https://m.test/npm/pump',
    proxy: { https_proxy: 'http://p.test:1' },
  });
});

test("pip's system settings and its proxy are read", () => {
  const XDG_CONFIG_DIRS = temporaryFolder({
    'pip/pip.conf': '[global]\nextra-index-url = https://m.test/\nproxy = p.test:1\n',
  });
  const [extra] = pipIndexes(readEnvironment({ ...registryVariables({}), XDG_CONFIG_DIRS }));
  expect(extra).toMatchObject({ url: 'https://m.test/', proxy: { https_proxy: 'p.test:1' } });
});

test("uv's indexes are read, less those kept for single packages", () => {
  const settings = '[[index]]\nurl = "https://own.test/"\n[[index]]\nurl = "https://torch.test/"\nexplicit = true\n';
  const UV_CONFIG_FILE = join(temporaryFolder({ 'uv.toml': settings }), 'uv.toml');
  const variables = { ...registryVariables({}), UV_CONFIG_FILE, UV_INDEX: 'team=https://team.test/' };
  const urls = pipIndexes(readEnvironment(variables)).map(({ url }) => url);
  expect(urls.slice(0, -1)).toEqual(['https://team.test/', 'https://own.test/']);
});
