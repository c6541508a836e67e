import { execFileSync } from 'node:child_process';
import { cpSync, rmSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { bundledFile, packageFolder, packageVersion } from '../platform/package-info.js';
import { inputSchemaOf } from '../registry/input-schema.js';
import { openCli } from '../testing/cli.js';
import { temporaryFolder, writeFiles } from '../testing/project.js';
import { findTool } from '../tools/catalog.js';
import { progressBar } from './progress-bar.js';
import { shortCommands } from './short-commands.js';

const FILES = {
  'tsconfig.json': '{}',
  'src/tax.ts': 'export function taxRate() {\n  return 0.2; // --force\n}\n',
  'src/cart.ts': "import { taxRate } from './tax';\nexport function cartTotal() {\n  return taxRate();\n}\n",
  'scripts/tax.py': 'def tax_rate():\n    return 0.3\n',
};

function commitAll(cwd: string) {
  const git = (...args: string[]) => execFileSync('git', args, { cwd, encoding: 'utf8' });
  git('init', '-q');
  git('add', '.');
  git(
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@example.test',
    '-c',
    'commit.gpgsign=false',
    'commit',
    '-qm',
    'Start',
  );
  return git;
}

test.each(shortCommands)('"$usage" sets only fields that its tool has', ({ tool, flags = [], query }) => {
  const fromFlags = flags.flatMap(([, field]) =>
    typeof field === 'string' ? field : ['src', 'npm:a', '!a'].flatMap((value) => Object.keys(field(value))),
  );
  const fromWords = [query(['a', 'b'], {})].flat().flatMap(Object.keys);
  expect(Object.keys(inputSchemaOf(findTool(tool)!).properties)).toEqual(
    expect.arrayContaining([...fromFlags, ...fromWords]),
  );
});

test("a short command takes its tool's fields, and grep the flags of grep and ripgrep", async () => {
  const { run } = await openCli(FILES);
  const cases: [args: string[], shown: RegExp, hidden?: RegExp][] = [
    [['grep', '--regex', 'tax.ate'], /src\/cart.ts/],
    [['grep', '-rnE', 'tax_?rate', '-i', '--color=never', '--include=*.py', '--include=*.md'], /tax.py/, /cart.ts/],
    [['grep', '-e', 'cartTotal', '-e', '0\\.3', '-g', '!*.json'], /tax.py[^]*cart.ts|cart.ts[^]*tax.py/, /tax.ts/],
    [['grep', '-A1', 'cartTotal', 'src', 'scripts'], /return taxRate[^]*No matches/],
    [['grep', '--files-without-match', 'taxRate', '-t', 'py'], /tax.py/],
    [['grep', 'cartTotal\\|tax_rate'], /"pattern":"cartTotal\|tax_rate"/],
    [['read', 'src/cart.ts:2-3', 'scripts/tax.py'], /cart.ts:2-3 [^]*def tax_rate/, /import/],
    [['read', 'src/cart.ts', '--match-string=import', '--matchStringContextLines', '0'], /import/, /cartTotal/],
  ];
  for (const [args, shown, hidden = /Ignored/] of cases) {
    const { stdout, stderr } = await run(args);
    expect(stdout + stderr, args.join(' ')).toMatch(shown);
    expect(stdout, args.join(' ')).not.toMatch(hidden);
  }
  expect((await run(['read', 'src/cart.ts', '--nonesuch'])).stderr).toContain("unknown option '--nonesuch'");
});

test('every short command answers, and leaves the repository clean', async () => {
  const { run, root } = await openCli(FILES);
  const git = commitAll(root);
  const cases: [args: string[], shown: RegExp, hidden?: RegExp][] = [
    [['index', '--force'], /^Indexed /],
    [['pattern', 'taxRate($$$)', '-l', 'ts'], /src\/cart.ts\n3 in cartTotal: taxRate\(\)/],
    [['explore', 'how', 'is the cart total computed'], /return taxRate\(\)/],
    [['ask', 'how is the cart total computed'], /no model[^]*return taxRate\(\)/i],
    [['map'], /src\//],
    [['sql', "SELECT name FROM symbols WHERE path = 'scripts/tax.py'"], /tax_rate/, /taxRate/],
    [['search', 'tax rate', 'cart', '--path', 'sr', '--show-scores'], /taxRate \[\d\/2\] \(score/, /tax\.py/],
    [['search', 'tax', '--file-pattern', '*.py', '--max-results', '1'], /tax_rate/, /tax\.ts/],
    [['grep', '-F', '--', '--force', 'src'], /0\.2/],
    [['grep', 'rate', '-l', '--include', '*.py'], /tax\.py/, /tax\.ts|def /],
    [['outline', 'src'], /cartTotal[^]*taxRate/],
    [['unfold', 'src/tax.ts', 'taxRate', 'scripts/tax.py', 'tax_rate'], /0\.2[^]*0\.3/],
    [['read', 'src/cart.ts', '--start-line', '2', '--end-line', '2'], /cartTotal/, /import/],
    [['find', '*.py'], /scripts\/tax\.py/, /cart/],
    [['tree', '--depth', '2'], /cart\.ts/],
    [['callers', 'taxRate', '--path', 'src/ca', '--max-results', '5'], /cartTotal/],
    [['callees', 'cartTotal', '--file-pattern', 'src'], /taxRate/],
    [['related', 'src/tax.ts', '--path', 'src/ca'], /src\/cart\.ts/],
    [['impact', 'taxRate'], /src\/cart\.ts/],
    [['unused', 'src'], /^Unused/],
    [['history', 'taxRate'], /^taxRate \(src\/tax\.ts[^]*INTRODUCED/],
    [['history', 'src/cart.ts:2'], /^src\/cart\.ts:2: 1 commit/],
    [['history', '-S', 'def tax_rate'], /^Adding or removing [^]*scripts\/tax\.py/],
    [['definition', 'src/cart.ts', 'taxRate', '--line', '3'], /src\/tax\.ts:1/],
    [['references', 'src/tax.ts', 'taxRate'], /src\/cart\.ts/],
  ];
  expect(new Set(cases.map(([[name]]) => name)).size).toBe(shortCommands.length);
  for (const [args, shown, hidden] of cases) {
    const result = await run(args);
    expect({ args, ...result }).toEqual({ args, code: 0, stdout: expect.stringMatching(shown), stderr: '' });
    if (hidden) expect(result.stdout).not.toMatch(hidden);
  }
  expect(git('status', '--porcelain', '--ignored')).toBe('');
});

test('commands take several subjects, and grep gives every match that its budget holds', async () => {
  const { run } = await openCli({ ...FILES, 'many.txt': 'needle\n'.repeat(30) });
  const cases: [args: string[], shown: RegExp][] = [
    [['unfold', 'taxRate', 'tax_rate'], /0\.2[^]*0\.3/],
    [['callers', 'taxRate', 'cartTotal'], /^taxRate [^]*^cartTotal /m],
    [['outline', 'src/tax.ts', 'scripts/tax.py'], /taxRate[^]*tax_rate/],
    [['read', 'many.txt:1-2,29-30'], /^2\| needle\n\n.*\n29\| needle/m],
    [['grep', 'needle'], /30\| needle\n$/],
  ];
  for (const [args, shown] of cases) expect((await run(args)).stdout).toMatch(shown);
});

test('a relative path starts at the current folder, and the whole repository may be read but nothing outside it', async () => {
  const { run, root } = await openCli(FILES);
  commitAll(root);
  const cwd = join(root, 'scripts');
  expect((await run(['read', 'tax.py'], { cwd })).stdout).toContain('0.3');
  expect((await run(['read', '../src/tax.ts'], { cwd })).stdout).toContain('0.2');
  const outside = await run(['read', join(temporaryFolder({ 'a.txt': 'a' }), 'a.txt')], { cwd });
  expect(outside).toEqual({ code: 1, stdout: '', stderr: expect.stringContaining('code-research sources add') });
});

test('"call" takes JSON, stdin or pairs, and --json prints the envelope even for a failure', async () => {
  const { run } = await openCli(FILES);
  const query = { pattern: 'return', path: '.', include: '["*.py"]' };
  const asJson = await run(['call', 'localSearchCode', JSON.stringify(query)]);
  expect(asJson.stdout).toMatch(/tax\.py/);
  expect(asJson.stdout).not.toMatch(/tax\.ts/);
  expect(await run(['call', 'localSearchCode', '-'], { input: `\uFEFF${JSON.stringify(query)}\r\n` })).toEqual(asJson);
  expect(await run(['call', 'localSearchCode', 'pattern=return', 'path=.', 'include=*.py'])).toEqual(asJson);

  const both = await run(['call', 'localSearchCode', JSON.stringify({ queries: [query, {}] }), '--json']);
  expect([both.code, JSON.parse(both.stdout).counts]).toEqual([0, { total: 2, hasResults: 1, empty: 0, error: 1 }]);
  const failed = await run(['read', 'gone.ts', '--json']);
  expect([failed.code, JSON.parse(failed.stdout).success]).toEqual([1, false]);
});

test('no match exits with 0, and each mistake with 1 and a message on stderr', async () => {
  const { run } = await openCli(FILES);
  expect((await run(['grep', 'absent'])).code).toBe(0);
  expect((await run(['-v'])).stdout).toBe(`${packageVersion}\n`);
  expect(await run([])).toEqual({ code: 0, stdout: expect.stringContaining('Usage: code-research'), stderr: '' });
  const mistakes: [string[], string, string?][] = [
    [['serach'], 'Did you mean search?'],
    [['search'], 'missing required argument'],
    [['search', 'a', '--max-results', 'many'], 'max_results: expected number'],
    [['unfold', 'taxRate', 'src/cart.ts'], 'Name a symbol to unfold after src/cart.ts'],
    [['call', 'nope'], 'No tool is named "nope"'],
    [['call', 'smart_search', '{query:1}'], 'not JSON'],
    [['call', 'smart_search', '{"queries":[]}'], '1 to 3'],
    [['call', 'smart_search', '-'], 'limit of 8 MiB', JSON.stringify({ query: 'a'.repeat(2 ** 23) })],
    [['tools', 'nope'], 'No tool is named "nope"'],
    [['serve', '--port', '70000'], '"70000" is no port'],
    [['up', 'gone'], 'gone is not a folder'],
    [['mcp', '--toolset', 'nope'], '"nope" is no toolset'],
  ];
  for (const [args, message, input] of mistakes) {
    expect({ args, ...(await run(args, { input })) }).toEqual({
      args,
      code: 1,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  }
});

test('"tools" lists the tools, and shows one with its fields and a call that works', async () => {
  const { run } = await openCli();
  expect((await run(['tools'])).stdout).toMatch(/^smart_index +Build/m);
  const { stdout } = await run(['tools', 'smart_index']);
  expect(stdout).toMatch(/force +Discard .* \(boolean, default false\)/);
  expect(stdout).toContain("code-research call smart_index '{}'");
});

test('a source is added, read by name, trusted and removed while the server runs', async () => {
  const { run } = await openCli();
  const folder = temporaryFolder({ 'lib/a.txt': 'needle' });
  const search = async () => (await run(['grep', 'needle', 'shop'])).code;
  expect(await search()).toBe(1);
  expect((await run(['sources', 'add', folder, '--name', 'shop'])).stdout).toBe(`Added shop: ${folder}\n`);
  expect(await search()).toBe(0);
  await run(['sources', 'trust', 'shop']);
  expect((await run(['sources', 'list'])).stdout).toBe(`shop  ${folder}  trusted\n`);
  expect((await run(['sources', 'trust', join(folder, 'lib'), '--revoke'])).stderr).toContain(
    `still trusted, as part of ${folder}`,
  );
  await run(['sources', 'remove', 'shop']);
  expect(await search()).toBe(1);
  expect(JSON.parse((await run(['sources', 'list', '--json'])).stdout)).toEqual({ sources: [], trusted: [] });
  expect(
    (await run(['sources', 'add'], { cwd: folder, variables: { HOME: folder, USERPROFILE: folder } })).stderr,
  ).toContain('home folder');
});

test('a missing grammar is named by doctor and by the answer, and disables only itself', async () => {
  const copy = temporaryFolder();
  for (const part of ['package.json', 'dist']) cpSync(join(packageFolder, part), join(copy, part), { recursive: true });
  symlinkSync(
    resolve(createRequire(import.meta.url).resolve('express'), '../..'),
    join(copy, 'node_modules'),
    'junction',
  );
  rmSync(join(copy, 'dist/grammars/python.wasm'));
  const { run } = await openCli(FILES);
  const bin = join(copy, 'dist/code-research.js');

  const { code, stdout } = await run(['doctor'], { bin });
  expect([code, stdout.match(/^FAILED.*/gm)]).toEqual([1, [expect.stringMatching(/grammars +.*python/)]]);
  expect((await run(['search', 'taxRate'], { bin })).stdout).toContain('function taxRate');
  const outline = await run(['outline', 'scripts/tax.py'], { bin });
  expect(outline.stdout + outline.stderr).toMatch(/grammar/);
});

test('doctor passes on a sound install without showing a token, and names a missing model and a broken config', async () => {
  const { run, app } = await openCli({}, { variables: { GITHUB_TOKEN: 'not-a-real-token' } });
  const sound = await run(['doctor']);
  expect([sound.code, sound.stdout.includes('not-a-real-token')]).toEqual([0, false]);
  for (const part of ['Node.js', 'ripgrep', 'SQLite', 'grammars', 'cache', 'server']) {
    expect(sound.stdout).toMatch(new RegExp(`^ok +${part} `, 'm'));
  }
  const noModel = await run(['doctor'], { variables: { CODE_RESEARCH_EMBEDDINGS: temporaryFolder() } });
  expect(noModel.stdout).toMatch(/^FAILED +embedding model .*must hold tokenizer/m);
  writeFiles(app.environment.configFolder, { 'config.json': '{' });
  expect((await run(['doctor'])).stdout).toMatch(/^FAILED +config .*config\.json must hold one JSON object/m);
});

test('doctor leaves the server as it found it', async () => {
  const { run } = await openCli(FILES);
  const off = await run(['doctor'], { variables: { CODE_RESEARCH_SERVER: 'off' } });
  expect(off.stdout).toMatch(/^off +server /m);
  await run(['doctor']);
  expect((await run(['stop'])).stdout).not.toContain('Stopped');
  await run(['search', 'taxRate']);
  await run(['doctor']);
  expect((await run(['stop'])).stdout).toContain('Stopped');
});

test('smart-explore-mcp indexes a folder and exits, with stages on stderr when it warms', async () => {
  const { run, root } = await openCli(FILES);
  const running = { bin: bundledFile('smart-explore-mcp.js'), cwd: temporaryFolder() };
  expect((await run(['--index', root, '--force'], running)).stdout).toContain(`Indexed ${root}: 4 files`);
  const { stderr } = await run(['--warm-cache', root], running);
  const stages = [...stderr.matchAll(/^\[smart-explore\] WARM_PROGRESS (\w+) /gm)].map(([, stage]) => stage);
  expect([...new Set(stages)]).toEqual(['starting', 'indexing', 'outline', 'done']);
  expect((await run(['--index', join(root, 'gone')], running)).code).toBe(1);
});

test.each([
  [true, ['\r\x1b[K[######                  ] 25% Indexing', '\r\x1b[K']],
  [false, []],
])('progress is drawn and wiped on a terminal only (terminal: %s)', (isTTY, expected) => {
  const written: string[] = [];
  const bar = progressBar({ isTTY, columns: 40, write: (text: any) => written.push(text) > 0 });
  bar.show({ message: 'Indexing a long name', done: 1, total: 4 });
  bar.clear();
  expect(written).toEqual(expected);
});
