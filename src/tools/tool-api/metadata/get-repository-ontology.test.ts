import { describe, expect, test } from 'vitest';
import { type Files, openProject } from '../../../testing/project.js';

const TOOL = 'get_repository_ontology';
const json = JSON.stringify;
const names = (items: { name: string }[]) => items.map(({ name }) => name);
const entries = (map: any) => map.entryPoints.map(({ kind, name, path }: any) => `${kind} ${name} ${path}`);
const mapOf = async (files: Files) => (await openProject(files).call(TOOL)).data;

const shop = {
  'README.md': '# Shop\n\nShop is a small store for selling things.\n',
  'package.json': json({ private: true, scripts: { build: 'tsc', test: 'mocha' }, devDependencies: { mocha: '1' } }),
  'pnpm-workspace.yaml': 'packages: [packages/*]\n',
  'vite.config.ts': 'export default {};\n',
  'packages/core/package.json': json({ name: '@shop/core', description: 'Carts and prices', main: 'dist/index.js' }),
  'packages/core/src/index.ts': "export * from './cart.js';\n",
  'packages/core/src/cart.ts': '/** Holds items. */\nexport class Cart {\n  total() { return 0; }\n}\n',
  'packages/server/package.json': json({
    name: '@shop/server',
    private: true,
    bin: { shop: 'dist/cli.js' },
    dependencies: { express: '5', '@shop/core': '*' },
  }),
  'packages/server/src/bin/cli.ts': "import '../routes.js';\n",
  'packages/server/src/routes.ts': `import express from 'express';
import { Cart } from '@shop/core';
const app = express();
app.get('/cart', () => new Cart());
`,
  'test/cart.test.ts': "it('adds', () => {});\n",
  'test/fixtures/broken/package.json': json({ name: 'fixture', bin: 'x.js' }),
  'test/fixtures/broken/x.js': 'x();\n',
  'examples/basic/package.json': json({ name: 'example' }),
  'examples/basic/index.js': "app.get('/example', () => {});\n",
};

test('a monorepo is mapped by its real packages', async () => {
  expect(await openProject(shop).text(TOOL)).toMatchInlineSnapshot(`
    "app: Shop is a small store for selling things.
    15 files. Lines of source: typescript 10.
    Key: [most used types] -> what it imports most.
    Packages (2; npm):
      @shop/core (packages/core/): Carts and prices
      @shop/server (packages/server/)
    Modules, with their lines:
      packages/server/src/ 4 -> @shop/core
      packages/server/src/bin/ 1 -> server/src
    Entry points (3):
      Commands: shop (packages/server/src/bin/cli.ts)
      Import as: @shop/core (packages/core/src/index.ts)
      Routes: GET /cart (packages/server/src/routes.ts:4)
    Central files (how many use each), with [type:line]:
      packages/server/src/routes.ts (1): Serves GET /cart
      packages/core/src/cart.ts (2): Holds items. [Cart:2]
    Main dependencies: express
    Build and test:
      package.json: pnpm run build; pnpm run test
    Tests: 2 files (mocha), in test"
  `);
});

test('the data gives modules, their dependencies, and identifiers that other tools take', async () => {
  const project = openProject(shop);
  const { data } = await project.call(TOOL);
  expect(data.dependencies).toContainEqual({ from: 'packages/server/src', to: 'packages/core', imports: 1 });
  const { identifier } = data.centralTypes[0];
  expect(identifier).toBe('app::packages/core/src/cart.ts::Cart');
  expect(await project.text('fetch_artifacts', { identifiers: [identifier] })).toContain('total()');
});

test('a map is current after an edit', async () => {
  const project = openProject(shop);
  await project.call(TOOL);
  project.write({ 'packages/pay/package.json': json({ name: 'pay' }), 'packages/pay/index.js': 'export let a;\n' });
  expect(names((await project.call(TOOL)).data.packages)).toContain('pay');
});

test('a folder is mapped on its own, even a sample', async () => {
  const project = openProject(shop);
  const inside = async (folder: string) => (await project.call(TOOL, { data_source: folder })).data;
  expect(await inside('app::packages/core')).toMatchObject({ purpose: 'Carts and prices', files: 3 });
  expect(names((await inside('examples/basic')).packages)).toEqual(['example']);
  expect((await project.call(TOOL, { data_source: 'README.md' })).errorKind).toBe('invalid');
});

test('hundreds of packages fit the budget, and a larger one shows more', async () => {
  const description = 'A package that has a rather long description of what it is for';
  const files = Array.from({ length: 300 }, (_, at) => [
    [`packages/part-number-${at}/package.json`, json({ name: `part-number-${at}`, description })],
    [`packages/part-number-${at}/index.js`, `export class Part${at} {}\n`],
  ]);
  const project = openProject(Object.fromEntries(files.flat()));
  const text = await project.text(TOOL);
  expect(text.length).toBeLessThanOrEqual(6000);
  expect(text).toMatch(/^Packages \(\d+ of 300; npm\)[^]*^Tests: /m);
  expect((await project.text(TOOL, { max_tokens: 6000 })).length).toBeGreaterThan(12_000);
});

test('a malformed manifest is named, and the rest is mapped', async () => {
  const { data, hints } = await openProject({ 'Cargo.toml': '[package', 'src/lib.rs': 'pub fn a() {}\n' }).call(TOOL);
  expect(hints.join()).toContain('Skipped as malformed, so packages may be missing: Cargo.toml');
  expect(data.languages).toEqual([{ language: 'rust', files: 1, lines: 1 }]);
});

test('a folder with no code says so', async () => {
  expect(await openProject({ 'notes.txt': 'a' }).text(TOOL)).toContain('1 file. None is code');
});

test('a Python package needs no manifest, and its library for tests is source', async () => {
  const map = await mapOf({
    '__init__.py': '',
    '__main__.py': 'print(1)\n',
    'test/__init__.py': '',
    'test/client.py': 'class Client: pass\n',
  });
  expect(entries(map)).toEqual(['export app __init__.py', 'command python -m app __main__.py']);
  expect(map.tests.files).toBe(0);
});

test('a file of many routes leaves room for the routes of others', async () => {
  const route = (path: string) => `app.get('/${path}', () => {});\n`;
  const server = (paths: string[]) =>
    `import express from 'express';\nconst app = express();\n${paths.map(route).join('')}`;
  const map = await mapOf({ 'admin.ts': server([...'abcdefghij']), 'cart.ts': server(['cart']) });
  expect([names(map.entryPoints), map.totals.entryPoints]).toEqual([['GET /a', 'GET /b', 'GET /c', 'GET /cart'], 11]);
});

test('a command that several packages ship is listed once', async () => {
  const part = (name: string) => ({
    [`${name}/package.json`]: json({ name, bin: { setup: 'setup.js' } }),
    [`${name}/setup.js`]: 'run();\n',
  });
  expect(names((await mapOf({ ...part('a'), ...part('b') })).entryPoints)).toEqual(['setup']);
});

test("a short description says more than a README's bare title", async () => {
  const files = {
    'package.json': json({ name: 'shop', description: 'A shop.' }),
    'README.md': '# Shop\n',
    'a.js': 'a();',
  };
  expect((await mapOf(files)).purpose).toBe('A shop.');
});

test('folders are routes in SvelteKit and Next.js', async () => {
  const map = await mapOf({
    'src/routes/(shop)/cart/[id]/+server.ts': 'export const GET = () => {};',
    'svelte.config.js': '',
    'web/package.json': '{ "dependencies": { "next": "15" } }',
    'web/app/page.tsx': '',
    'web/app/homepage.tsx': '',
  });
  expect(entries(map)).toEqual([
    'route GET / web/app/page.tsx',
    'route GET /cart/[id] src/routes/(shop)/cart/[id]/+server.ts',
  ]);
});

test('a sponsor is not the purpose, and the most imported dependency comes first', async () => {
  const map = await mapOf({
    'README.md': 'Acme Cloud is the leading host of queues.\n',
    'setup.py': 'setup(name="shop", install_requires=["attrs", "typing-extensions"])\n',
    'shop/__init__.py': '"""Sells things on the web."""\nimport typing_extensions\n',
  });
  expect(map).toMatchObject({
    purpose: 'Sells things on the web.',
    packages: [{ summary: undefined }],
    externalDependencies: ['typing-extensions', 'attrs'],
  });
});

const ecosystems: Record<string, [Files, { name: string; entries: string[]; needs: string[]; task: string }]> = {
  pyproject: [
    {
      'pyproject.toml':
        '[project]\nname = "Shop"\ndependencies = ["rich>=1"]\n[project.scripts]\nshop = "shop.cli:main"\n[tool.pytest]\n',
      'src/shop/__init__.py': '',
      'src/shop/cli.py': 'def main(): pass\n',
    },
    {
      name: 'Shop',
      entries: ['command shop src/shop/cli.py', 'export shop src/shop/__init__.py'],
      needs: ['rich'],
      task: 'pytest',
    },
  ],
  'setup.cfg': [
    {
      'setup.cfg':
        '[metadata]\nname = shop\n[options]\ninstall_requires =\n  rich >= 1\n  six\n[options.entry_points]\nconsole_scripts =\n  shop = cli:main\n',
      'cli.py': 'def main(): pass\n',
    },
    { name: 'shop', entries: ['command shop cli.py'], needs: ['rich', 'six'], task: 'pip install -e .' },
  ],
  'setup.py': [
    { 'setup.py': 'setup(name="shop", install_requires=["rich>=1"])\n', 'tox.ini': '', 'shop.py': 'a = 1\n' },
    { name: 'shop', entries: [], needs: ['rich'], task: 'tox' },
  ],
  go: [
    {
      'go.mod': 'module example.com/shop\n\nrequire (\n\texample.com/a v1.0.0\n\texample.com/b v1.0.0 // indirect\n)\n',
      'cart.go': 'package shop\n',
      'internal/tools/go.mod': 'module example.com/shop/internal/tools\n',
      'internal/tools/tools.go': 'package tools\n',
      'cmd/serve/main.go': 'package main\nfunc main() {}\n',
      'gen.go': '//go:build ignore\n\npackage main\nfunc main() {}\n',
    },
    {
      name: 'example.com/shop',
      entries: ['export example.com/shop ', 'command serve cmd/serve/main.go'],
      needs: ['example.com/a'],
      task: 'go test ./...',
    },
  ],
  cargo: [
    {
      'Cargo.toml': '[package]\nname = "my-shop"\n[[bin]]\nname = "till"\n[dependencies]\nserde = "1"\n',
      'src/lib.rs': 'pub fn a() {}\n',
      'src/bin/till.rs': 'fn main() {}\n',
      'fuzz/Cargo.toml': '[package]\nname = "fuzzer"\n',
      'fuzz/src/main.rs': 'fn main() {}\n',
    },
    {
      name: 'my-shop',
      entries: ['command till src/bin/till.rs', 'export my_shop src/lib.rs'],
      needs: ['serde'],
      task: 'cargo test',
    },
  ],
  maven: [
    {
      'pom.xml': `<?xml version="1.0"?><project><parent><artifactId>base</artifactId></parent><artifactId>shop</artifactId><dependencies>
        <dependency><artifactId>guava</artifactId></dependency><dependency><artifactId>junit</artifactId><scope>test</scope></dependency></dependencies></project>`,
      'src/main/java/com/example/App.java': `package com.example;
@RestController
class App {
  public static void main(String[] args) {}
  @GetMapping("/cart")
  String cart() { return ""; }
}`,
    },
    {
      name: 'shop',
      entries: ['main App src/main/java/com/example/App.java', 'route GET /cart src/main/java/com/example/App.java'],
      needs: ['guava'],
      task: 'mvn test',
    },
  ],
  gradle: [
    {
      gradlew: '',
      'build.gradle.kts': 'dependencies {\n  implementation("org.a:okio:1")\n}\n',
      'src/main/kotlin/A.kt': 'class A\n',
    },
    { name: 'app', entries: [], needs: ['okio'], task: './gradlew test' },
  ],
  dotnet: [
    {
      'Shop.sln': '',
      'Shop/Shop.csproj':
        '<Project Sdk="Microsoft.NET.Sdk.Web"><ItemGroup><PackageReference Include="Polly" /><PackageReference Include="Lint" PrivateAssets="all" /></ItemGroup></Project>',
      'Shop/Program.cs': 'Run();\n',
    },
    { name: 'Shop', entries: ['command Shop Shop/Program.cs'], needs: ['Polly'], task: 'dotnet test Shop.sln' },
  ],
  gem: [
    {
      'shop.gemspec': "s.add_dependency 'rack', '> 1'\n",
      Gemfile: 'gemspec\n',
      'lib/shop.rb': 'module Shop; end\n',
      'exe/shop': '#!/usr/bin/env ruby\nputs 1\n',
      'spec/shop_spec.rb': '',
    },
    {
      name: 'shop',
      entries: ['export shop lib/shop.rb', 'command shop exe/shop'],
      needs: ['rack'],
      task: 'bundle exec rspec',
    },
  ],
  composer: [
    {
      'composer.json': json({
        name: 'acme/shop',
        require: { php: '8', 'psr/log': '3' },
        autoload: { 'psr-4': { 'Shop\\': 'src/' } },
        scripts: { test: '' },
      }),
      'src/Cart.php': '<?php class Cart {}\n',
    },
    { name: 'acme/shop', entries: ['export Shop\\ src'], needs: ['psr/log'], task: 'composer test' },
  ],
  cmake: [
    {
      'CMakeLists.txt': 'project(Shop C)\nfind_package(ZLIB)\nenable_testing()\n',
      'src/shop.c': 'int main(void) { return 0; }\n',
    },
    { name: 'Shop', entries: ['main shop src/shop.c'], needs: ['ZLIB'], task: 'ctest --test-dir build' },
  ],
  pub: [
    {
      'pubspec.yaml': 'name: shop\ndependencies:\n  http: any\ndev_dependencies:\n  test: any\n',
      'lib/shop.dart': 'class Cart {}\n',
    },
    { name: 'shop', entries: ['export package:shop/shop.dart lib/shop.dart'], needs: ['http'], task: 'dart test' },
  ],
  cabal: [
    {
      'shop.cabal': 'name: shop\nlibrary\n  exposed-modules: Shop\n  build-depends: base >= 4, text\n',
      'src/Shop.hs': 'module Shop where\na = 1\n',
    },
    { name: 'shop', entries: ['export Shop src/Shop.hs'], needs: ['base', 'text'], task: 'cabal test all' },
  ],
};

describe.each([
  ['as written', (text: string) => text],
  [
    'with a byte order mark and CRLF',
    (text: string) => (text.startsWith('#!') ? '' : '\ufeff') + text.replaceAll('\n', '\r\n'),
  ],
])('manifests saved %s', (_how, saved) => {
  test.each(Object.entries(ecosystems))(
    '%s gives its package, entry points and tasks',
    async (_name, [files, expected]) => {
      const map = await mapOf(
        Object.fromEntries(Object.entries(files).map(([path, text]) => [path, saved(text as string)])),
      );
      expect(names(map.packages)).toEqual([expected.name]);
      expect(entries(map).sort()).toEqual(expected.entries.toSorted());
      expect(map.externalDependencies).toEqual(expected.needs);
      expect(map.build[0].commands).toContain(expected.task);
    },
  );
});
