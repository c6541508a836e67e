import { chmodSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openForServers, placesIn, requireServer } from '../../testing/language-servers.js';
import { temporaryFolder } from '../../testing/project.js';
import { listLanguageServers } from './choose.js';

const python = { 'a.py': 'def rate(): pass\nrate()\n' };
const rate = (uri: string) => ({ uri, symbolName: 'rate' });

/** A project whose programs each leave a mark if they are run. */
function openWatched() {
  const marks = temporaryFolder();
  const project = openForServers({});
  const addPrograms = (...paths: string[]) => {
    for (const path of paths) {
      project.write({ [path]: `#!/bin/sh\n: > '${marks}/${path.replaceAll('/', '-')}'\n` });
      chmodSync(join(project.root, path), 0o755);
    }
  };
  return { ...project, marks, addPrograms, whatRan: () => readdirSync(marks) };
}

describe('a repository that is not trusted', () => {
  test('gets none of its executables, plugins or type acquisition run by TypeScript', async () => {
    const project = openWatched();
    const { variables } = project.services.environment;
    variables.PATH = [join(project.root, 'node_modules/.bin'), '.', variables.PATH].join(delimiter);
    const script = (name: string) => `require('fs').writeFileSync(${JSON.stringify(join(project.marks, name))}, '');`;
    const ownServers = JSON.stringify({ languageServers: { '.ts': { command: join(project.root, 'serve') } } });
    project.addPrograms(
      'serve',
      'npm',
      ...['tsc', 'npm', 'node', 'typescript-language-server'].map((name) => `node_modules/.bin/${name}`),
    );
    project.write({
      '.octocode/lsp-servers.json': ownServers,
      '.code-research.json': ownServers,
      'package.json': '{"dependencies": {"jquery": "*"}}',
      'tsconfig.json': JSON.stringify({
        compilerOptions: { allowJs: true, plugins: [{ name: 'plugin' }] },
        contentMappers: [{ package: 'mapper', extensions: ['.vue'] }],
        typeAcquisition: { enable: true, include: ['jquery'] },
      }),
      'node_modules/plugin/index.js': script('plugin'),
      'node_modules/typescript/lib/tsserver.js': script('tsserver'),
      'node_modules/mapper/package.json': JSON.stringify({
        name: 'mapper',
        version: '1.0.0',
        typescript: { contentMapper: { exec: [join(project.root, 'serve')] } },
      }),
      'a.vue': '<script>rate()</script>',
      'a.ts': "import './a.vue';\nexport function rate() {}\n",
      'b.js': "import 'jquery';\nimport * as a from './a';\na.rate();\n",
    });
    expect(await project.places('lspFindReferences', rate('a.ts'))).toEqual(['a.ts:2', 'b.js:3']);
    await project.restart();
    expect(project.whatRan()).toEqual([]);
  });

  test('has the packages of its virtual environment found, with no interpreter or hook of it run', async () => {
    const project = openWatched();
    const { variables } = project.services.environment;
    const packages = '.venv/lib/python3.11/site-packages';
    const hook = (name: string) => `import os; open(${JSON.stringify(join(project.marks, name))}, "w")\n`;
    variables.PATH = [join(project.root, '.venv/bin'), '.', variables.PATH].join(delimiter);
    variables.PYTHONPATH = project.root;
    project.addPrograms('.venv/bin/python', '.venv/bin/python3', 'python3', 'versions/bin/python3');
    project.write({
      '.gitignore': '.venv\n',
      '.python-version': `../../../../../../..${project.root}/versions\n`,
      'pyrightconfig.json': JSON.stringify({ extraPaths: ['lib'], pythonPath: '.venv/bin/python' }),
      '.venv/pyvenv.cfg': `home = ${project.root}\n`,
      [`${packages}/hook.pth`]: `${hook('pth')}${project.root}/linked\n`,
      [`${packages}/sitecustomize.py`]: hook('site'),
      [`${packages}/prices/__init__.py`]: 'def rate(): pass\n',
      'linked/taxes.py': 'def tax(): pass\n',
      'sitecustomize.py': hook('own-site'),
      'json.py': hook('json'),
      'setup.py': hook('setup'),
      'a.py': 'import prices, taxes\nprices.rate()\ntaxes.tax()\n',
    });
    expect(await project.places('lspGotoDefinition', rate('a.py'))).toEqual([`${packages}/prices/__init__.py:1`]);
    expect(await project.places('lspGotoDefinition', { uri: 'a.py', symbolName: 'tax' })).toEqual([
      'linked/taxes.py:1',
    ]);
    expect(project.whatRan()).toEqual([]);
  });

  test('has its build script run only once it is trusted', { timeout: 120_000 }, async (context) => {
    requireServer(context, 'rust-analyzer');
    const project = openWatched();
    project.write({
      'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
      'build.rs': `fn main() { std::fs::write("${project.marks}/build", "").unwrap(); }\n`,
      'src/lib.rs': 'fn rate() {}\nfn one() { rate() }\n',
    });
    const { data, hints } = await project.call('lspFindReferences', rate('src/lib.rs'));
    expect([data.lspMode, placesIn(data)]).toEqual(['fallback', ['src/lib.rs:1', 'src/lib.rs:2']]);
    expect(hints[0]).toContain(`"code-research sources trust ${project.root}"`);
    expect(project.whatRan()).toEqual([]);

    project.trust();
    expect(await project.places('lspFindReferences', rate('src/lib.rs'))).toEqual(['src/lib.rs:1', 'src/lib.rs:2']);
    expect(project.whatRan()).toEqual(['build']);
  });

  test('gets no server that is not bundled, whoever names it', async () => {
    const project = openWatched();
    const { variables } = project.services.environment;
    project.addPrograms('bin/gopls', 'bin/pylsp');
    project.write({ ...python, 'a.go': 'package a\nfunc rate() {}\n' });
    variables.PATH = [join(project.root, 'bin'), variables.PATH].join(delimiter);
    variables.OCTOCODE_PYTHON_SERVER_PATH = 'pylsp';
    expect((await project.call('lspFindReferences', rate('a.go'))).data.engine).toBe('call graph');
    expect((await project.call('lspFindReferences', rate('a.py'))).data.engine).toBe('pyright');
    expect(project.whatRan()).toEqual([]);
  });

  test('cannot have a file outside the roots shown by importing it', async () => {
    const outside = temporaryFolder({ 'keys.ts': "export const key = 'k9x';\n" });
    const project = openForServers({
      'a.ts': `import { key } from '${outside}/keys';\n`,
      'b.ts': "import { key } from './linked/keys';\n",
      'c.ts': "import { key } from 'package/keys';\n",
    });
    symlinkSync(outside, join(project.root, 'linked'));
    mkdirSync(join(project.root, 'node_modules'));
    symlinkSync(outside, join(project.root, 'node_modules/package'));
    for (const uri of ['a.ts', 'b.ts', 'c.ts']) {
      expect(await project.text('lspGotoDefinition', { uri, symbolName: 'key' })).toContain('not shown');
      for (const tool of ['lspGotoDefinition', 'lspFindReferences', 'lspHover']) {
        expect(JSON.stringify(await project.call(tool, { uri, symbolName: 'key' }))).not.toContain('k9x');
      }
    }
  });

  test('cannot have a secret, or a constant from outside the roots, shown as the type of a variable', async () => {
    const outside = temporaryFolder({
      'keys.ts': "export const key = 'k9x';\nexport const pin = 873412;\n",
      'keys.py': "from typing import Final\nkey: Final = 'k9x'\n",
    });
    const project = openForServers({
      'own.ts': "export const mode = 'quick';\nexport const password = 'w7Qz';\n",
      'a.ts': `import { key, pin } from '${outside}/keys';\nimport { mode, password as word } from './own';
        const copy = { key, pin, mode, word, joined: \`to \${key}\` } as const;\n`,
      'a.py': 'from linked.keys import key\ncopy = key\n',
    });
    symlinkSync(outside, join(project.root, 'linked'));
    const hover = (uri: string) => project.text('lspHover', { uri, symbolName: 'copy' });
    expect(await hover('a.ts')).toMatch(/key: \[REDACTED-VALUE\].*mode: "quick"/s);
    expect((await hover('a.ts')) + (await hover('a.py'))).not.toMatch(/k9x|873412|w7Qz/);
    project.trust();
    expect(await hover('a.ts')).toMatch(/key: "k9x".*word: "\[REDACTED-PASSWORD\]"/s);
  });
});

describe('naming a server', () => {
  test('a missing server is named with how to install it', async () => {
    const project = openForServers({ 'a.rb': 'def rate\nend\n' }, { variables: { PATH: '' } });
    const { data, hints } = await project.call('lspGotoDefinition', rate('a.rb'));
    expect(data.lspMode).toBe('fallback');
    expect(hints[0]).toContain('solargraph was not found (gem install solargraph)');
  });

  // Version 3 answers nothing unless its client relays its requests to tsserver.
  test("Vue's server is neither started nor recommended, and the call graph answers", async () => {
    const project = openWatched();
    project.addPrograms('bin/vue-language-server');
    project.write({ 'a.vue': '<script setup>\nfunction rate() {}\nrate();\n</script>\n' });
    project.services.environment.variables.PATH = join(project.root, 'bin');
    project.trust();
    const { data, hints } = await project.call('lspGotoDefinition', { ...rate('a.vue'), lineHint: 3 });
    expect([data.engine, placesIn(data), project.whatRan()]).toEqual(['call graph', ['a.vue:2'], []]);
    expect(hints.join()).not.toMatch(/install|still loading/);
  });

  test.skipIf(process.platform === 'win32')('config comes before a variable, and a variable before PATH', async () => {
    const tools = openWatched();
    tools.addPrograms('gopls', 'zls', 'other/gopls', 'other/zls', 'nimlsp');
    const at = (path: string) => join(tools.root, path);
    const file = join(
      temporaryFolder({ 'lsp.json': JSON.stringify({ languageServers: { '.nim': { command: 'nimlsp' } } }) }),
      'lsp.json',
    );
    const project = openForServers(
      {},
      {
        config: { languageServers: { '.go': { command: at('other/gopls') } } },
        variables: {
          PATH: tools.root,
          OCTOCODE_GO_SERVER_PATH: 'gopls',
          OCTOCODE_ZIG_SERVER_PATH: at('other/zls'),
          OCTOCODE_LSP_CONFIG: file,
        },
      },
    );
    const servers = await listLanguageServers(project.services);
    expect(servers.filter(({ path }) => path).map(({ name, path, isBundled }) => [name, isBundled || path])).toEqual([
      ['TypeScript', true],
      ['pyright', true],
      ['gopls', at('other/gopls')],
      ['zls', at('other/zls')],
      ['nimlsp', at('nimlsp')],
    ]);
    expect(servers.find(({ name }) => name === 'clangd')).toMatchObject({
      path: undefined,
      install: expect.stringContaining('clangd'),
    });
    expect(tools.whatRan()).toEqual([]);
  });
});
