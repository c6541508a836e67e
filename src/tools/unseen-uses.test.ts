import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { openRepository } from '../testing/git.js';
import { openForServers } from '../testing/language-servers.js';
import { type Files, openProject, temporaryFolder, writeFiles } from '../testing/project.js';

const script = (name: string) => `import { ${name} } from '../rates';\nexport const due = () => ${name}(1);\n`;

/** By its path, each kind of file that the index reads only in part, or not at all, with a call of a name. */
const HIDING_PLACES: Record<string, (name: string) => string | Buffer> = {
  'made/client.ts': script,
  'dist/client.js': script,
  'src/client.local.ts': script,
  'src/huge.ts': (name) => script(name) + '// Padding, to pass the limit on size.\n'.repeat(120_000),
  'src/bundle.js': (name) => `${'f(function(a){return a});'.repeat(600)}${name}(1);`,
  'src/picture.tsx': (name) =>
    `${script(name)}export const picture = "data:image/png;base64,${'iVBORw0K'.repeat(1500)}";\n`,
  'src/separator.ts': (name) => `${script(name)}export const separator = '\0';\n`,
  'src/wide.ts': (name) => Buffer.from(script(name), 'utf16le'),
  'src/program.bin': (name) => `\0\0\0\x01${name}(1)\0`,
  'src/report.ipynb': (name) =>
    JSON.stringify({ cells: [{ cell_type: 'code', source: [`x = 1\n${name}(1)\n`] }] }, null, 1),
  'src/page.erb': (name) => `<p><%= ${name}(1) %></p>\n`,
  'src/job.pl': (name) => `my $due = ${name}(1);\n`,
  'src/jobs.yaml': (name) => `run: ${name}(1)\n`,
  'src/broken.ts': (name) => `export const a = 1;\nclass { ]] => ${name} 1 ) @@ (\n`,
  'src/drawing.svg': (name) => `<svg onload="${name}(1)"/>\n`,
  'src/secrets.yaml': (name) => `hook: ${name}(1)\n`,
};

const names = fc.stringMatching(/^[bcdfg]{2}[aeiou][xz]{2}(?:Q[a-z]{3}|_q[a-z]{3})$/);

describe.each(Object.keys(HIDING_PLACES))('a call in %s', (path) => {
  test('is named by every tool that would otherwise say "none"', { timeout: 120_000 }, async () => {
    const { text, write, commit } = openRepository({
      '.gitignore': 'made/\ndist/\n*.local.ts\n',
      'other.ts': 'export {};\n',
    });
    const expectNamed = async (tool: string, query: object) =>
      expect(await text(tool, query), `${tool} ${JSON.stringify(query)}`).toContain(path);
    const property = fc.asyncProperty(names, fc.constantFrom('', '\r'), async (name, cr) => {
      const content = HIDING_PLACES[path]!(name);
      const defining = (defined: string): Files => ({
        'rates.ts': `export function ${defined}(n: number) {\n  return n;\n}\n`,
      });
      write({ ...defining(name), [path]: typeof content === 'string' ? content.replaceAll('\n', `${cr}\n`) : content });
      commit();
      await expectNamed('smart_callers', { symbol_name: name });
      await expectNamed('impact', { symbol_name: name });
      await expectNamed('get_artifact_relationships', { identifier: `app::rates.ts::${name}` });

      write(defining('renamed'));
      await expectNamed('impact', {});
      await expectNamed('explore', { question: name });
      if (/picture|separator/.test(path)) return;
      await expectNamed('smart_callers', { symbol_name: name });
      await expectNamed('smart_unfold', { symbol_name: name });
      await expectNamed('smart_search', { query: name });
      await expectNamed('semantic_search', { question: name });
    });
    await fc.assert(property, { seed: 15, numRuns: 2, endOnFailure: true });
  });
});

test('a language server\'s "none" names each kind of file too', { timeout: 120_000 }, async () => {
  const { text, write, root } = openForServers({ '.gitignore': 'made/\ndist/\n*.local.ts\n', ...RATES });
  // To the compiler, the name in that garbage is a property's, so here the call stands beside it.
  const kinds = { ...HIDING_PLACES, 'src/broken.ts': (name: string) => `${script(name)}class { ]] => ) @@ (\n` };
  for (const [path, content] of Object.entries(kinds)) {
    // No compiler reads UTF-16 that has no mark.
    if (path === 'src/wide.ts') continue;
    write({ [path]: content('tax') });
    const query = { uri: 'rates.ts', symbolName: 'tax' };
    expect(await text('lspFindReferences', query)).toContain(path);
    expect(await text('lspCallHierarchy', { ...query, direction: 'incoming' })).toContain(path);
    rmSync(join(root, path));
  }
});

const RATES = { 'rates.ts': 'export function tax(n: number) {\n  return n;\n}\n' };

test('with nothing to say, nothing is added', async () => {
  const { call } = openProject({
    ...RATES,
    '.gitignore': 'made/\nnode_modules/\n.venv/\n',
    'made/a.ts': 'export const taxes = 1;\n',
    'node_modules/other/index.js': 'tax(1);\n',
    '.venv/pyvenv.cfg': '',
    '.venv/bin/run.py': 'tax(1)\n',
    'README.md': 'Nothing here.\n',
    'tls/server.pem': '',
  });
  const { hints } = await call('smart_callers', { symbol_name: 'tax' });
  expect(hints).toEqual([expect.stringContaining('Calls by reflection')]);
});

test('beside a list, a use in code is shown, and prose and build output are not', async () => {
  const { call } = openProject({
    ...RATES,
    '.gitignore': 'made/\ndist/\n',
    'src/bill.ts': script('tax'),
    'made/client.ts': script('tax'),
    'dist/bill.js': script('tax'),
    'page.erb': '<p>No tax is due.</p>\n',
    'README.md': 'Call tax(1).\n',
    '.env': 'A=1\n',
  });
  expect((await call('smart_callers', { symbol_name: 'tax' })).hints).toEqual([
    'Not analysed, but holding tax:\n  made/client.ts:2 (ignored)| export const due = () => tax(1);',
  ]);
});

test('of the lines that hold a name, a call is shown before an import', async () => {
  const { text } = openProject({ ...RATES, '.gitignore': 'made/\n', 'made/client.ts': script('tax') });
  expect(await text('smart_callers', { symbol_name: 'tax' })).toContain('made/client.ts:2 (ignored)| export const due');
});

test.each(['src/picture.tsx', 'src/separator.ts'])('%s is source, and its call counts', async (path) => {
  const { text } = openProject({ ...RATES, [path]: HIDING_PLACES[path]!('tax') });
  expect(await text('smart_callers', { symbol_name: 'tax' })).toContain(`1 call\n  ${path}:2 due|`);
  expect(await text('read_file', { path })).toContain('2| export const due');
});

test('source of 3 MiB is indexed', { timeout: 60_000 }, async () => {
  const { text } = openProject({
    ...RATES,
    'src/long.ts': script('tax') + `// ${'Padding. '.repeat(10)}\n`.repeat(33_000),
  });
  expect(await text('smart_callers', { symbol_name: 'tax' })).toContain('1 call\n  src/long.ts:2 due|');
});

test('a name inside a masked value is not reported', async () => {
  const { text } = openProject({ ...RATES, '.gitignore': 'local.ini\n', 'local.ini': 'password = k9x-tax-Zq81\n' });
  expect(await text('smart_callers', { symbol_name: 'tax' })).not.toContain('local.ini');
});

test('a submodule that is not checked out, and a link out of the root, are named', async () => {
  const { text, root } = openProject({ ...RATES, '.gitmodules': '[submodule "shop"]\n\tpath = libs/shop\n' });
  mkdirSync(join(root, 'libs/shop'), { recursive: true });
  const outside = temporaryFolder();
  writeFiles(outside, { 'a.ts': script('tax') });
  symlinkSync(outside, join(root, 'shared'), 'junction');
  expect(await text('smart_callers', { symbol_name: 'tax' })).toContain(
    'Not searched: libs/shop/ (submodule not checked out), shared/ (links out of the root).',
  );
});

test.each([
  ['ts', { 'core/rates.ts': RATES['rates.ts'], 'web/bill.ts': "import { tax } from './shared/rates';\ntax(1);\n" }],
  ['py', { 'core/rates.py': 'def tax(n):\n    return n\n', 'web/bill.py': 'from shared.rates import tax\ntax(1)\n' }],
])('an import through a linked folder makes a call (%s)', async (extension, files) => {
  const { text, root } = openProject(files);
  await text('smart_callers', { symbol_name: 'tax' });
  symlinkSync(join(root, 'core'), join(root, 'web/shared'), 'junction');
  expect(await text('smart_callers', { symbol_name: 'tax' })).toContain(`1 call\n  web/bill.${extension}:2`);
});

test('a definition in a type with no parser is pointed to', async () => {
  const { text } = openProject({ 'job.pl': 'sub tally {\n  1;\n}\n' });
  for (const tool of ['smart_callers', 'smart_unfold'])
    expect(await text(tool, { symbol_name: 'tally' })).toContain('job.pl:1 (no parser)| sub tally {');
});

test('an empty text search names source with a NUL, in a tree of any size', async () => {
  const filler = Object.fromEntries(Array.from({ length: 150 }, (_, at) => [`f${at}.txt`, 'Nothing.\n']));
  const { text } = openProject({ ...filler, 'src/separator.ts': HIDING_PLACES['src/separator.ts']!('tax') });
  expect(await text('grep_search', { query: 'tax(1)' })).toContain('src/separator.ts');
});
