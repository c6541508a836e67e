import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { indexes } from '../../../snapshot/indexes.js';
import { type Files, openProject, temporaryFolder, writeFiles } from '../../../testing/project.js';
import { listings } from '../../../files/listing/listings.js';

/** Each top folder is the repository `acme/<folder>`. All but `outsider` are in one workspace. */
function openWorkspace(files: Files) {
  const folder = temporaryFolder(files);
  const names = [...new Set(Object.keys(files).map((path) => path.split('/')[0]!))];
  const sources = names.map((name) => ({ name: `acme/${name}`, path: join(folder, name) }));
  const members = sources.map(({ name }) => name).filter((name) => name !== 'acme/outsider');
  const project = openProject({}, { config: { sources, workspaces: [{ name: 'team', sources: members }] } });
  async function related(identifier: string, profile = 'all_relevant') {
    const { data } = await project.call('get_artifact_relationships', { identifier, profile });
    return Object.fromEntries(
      data.relationships.map(({ type, items }) => [type, items.map((item) => item.identifier)]),
    );
  }
  return { ...project, folder, related, edit: (more: Files) => writeFiles(folder, more) };
}

const manifest = (name: string, ...needs: string[]) =>
  JSON.stringify({ name, main: 'dist/index.js', dependencies: Object.fromEntries(needs.map((each) => [each, '*'])) });

const npm = {
  'lib/package.json': manifest('@acme/lib'),
  'lib/src/index.ts': "export * from './greet.js';\nexport { Base } from './base.js';\n",
  'lib/src/greet.ts': '/** Says hello. */\nexport function greet() {}\n',
  'lib/src/base.ts': 'export class Base {\n  run() {}\n}\n',
  'shop/package.json': manifest('shop', '@acme/lib'),
  'shop/src/main.ts':
    "import { Base, greet } from '@acme/lib';\nexport class Job extends Base {\n  run() {\n    greet();\n  }\n}\n",
  'decoy/package.json': manifest('decoy'),
  'decoy/src/index.ts': 'export function greet() {}\ngreet();\n',
};

describe('an import of a package that another repository provides', () => {
  test('leads there and back in npm, with calls, bases, overrides and references', async () => {
    const { related, call } = openWorkspace(npm);
    expect(await related('acme/shop::src/main.ts::Job.run')).toEqual({
      outgoing_calls: ['acme/lib::src/greet.ts::greet'],
      incoming_calls: [],
      ancestors: ['acme/lib::src/base.ts::Base.run'],
      descendants: [],
    });
    expect((await related('acme/lib::src/base.ts::Base')).descendants).toEqual(['acme/shop::src/main.ts::Job']);
    expect((await related('acme/lib::src/index.ts', 'references_only')).references).toEqual(['acme/shop::src/main.ts']);
    const { data } = await call('get_artifact_relationships', { identifier: 'acme/lib::src/greet.ts::greet' });
    expect(data.relationships[1].items).toEqual([
      {
        identifier: 'acme/shop::src/main.ts::Job.run',
        filePath: 'src/main.ts',
        startLine: 3,
        shortSummary: 'run()',
        callSites: [{ position: 'acme/shop::src/main.ts:4' }],
        callSiteCount: 1,
      },
    ]);
  });

  test('is crossed by the graph tools, whose paths over there are identifiers', async () => {
    const { text, call } = openWorkspace(npm);
    expect(await text('smart_callers', { symbol_name: 'greet', path: 'acme/lib' })).toBe(
      'greet (src/greet.ts:2): 1 call\n  acme/shop::src/main.ts:4 Job.run| greet();',
    );
    const { data } = await call('smart_callees', { symbol_name: 'acme/shop::src/main.ts::Job.run' });
    const { target } = data.targets[0].calls[0];
    expect(target).toMatchObject({ identifier: 'acme/lib::src/greet.ts::greet', path: 'acme/lib::src/greet.ts' });
    expect(await text('read_file', { path: target.path })).toContain('Says hello');
    const related = await call('smart_related_files', { file_path: 'acme/shop::src/main.ts' });
    expect(related.data).toMatchObject({ imports: [{ path: 'acme/lib::src/index.ts', line: 1 }], external: [] });
    const reverse = await call('smart_related_files', { file_path: 'acme/lib::src/index.ts' });
    expect(reverse.data.importedBy).toEqual([{ path: 'acme/shop::src/main.ts' }]);
  });

  test('in Python, whose import name need not be the distribution, and in a shared namespace', async () => {
    const { related } = openWorkspace({
      'core/pyproject.toml': '[project]\nname = "Acme-Core"\n',
      'core/src/kernel/__init__.py': 'from .jobs import Runner\n',
      'core/src/kernel/jobs.py': 'class Runner:\n    def start(self):\n        pass\n',
      'core/tests/__init__.py': 'def helper():\n    pass\n',
      'billing/setup.py': 'setup(name="acme-billing")\n',
      'billing/acme/billing/__init__.py': 'def charge():\n    pass\n',
      'api/requirements.txt': 'acme_core>=1\nacme-billing\n',
      'api/main.py':
        'from kernel import Runner\nfrom acme.billing import charge\nfrom tests import helper\n\ndef serve():\n    Runner().start()\n    charge()\n    helper()\n',
    });
    expect((await related('acme/api::main.py::serve')).outgoing_calls).toEqual([
      'acme/core::src/kernel/jobs.py::Runner',
      'acme/core::src/kernel/jobs.py::Runner.start',
      'acme/billing::acme/billing/__init__.py::charge',
    ]);
    expect((await related('acme/core::src/kernel/jobs.py::Runner.start')).incoming_calls).toEqual([
      'acme/api::main.py::serve',
    ]);
  });

  test('in Go, with an interface that is met without naming it', async () => {
    const { related } = openWorkspace({
      'kit/go.mod': 'module example.com/kit\n',
      'kit/store/store.go': 'package store\n\ntype Saver interface {\n\tSave()\n}\n\nfunc Use(s Saver) {}\n',
      'svc/go.mod': 'module example.com/svc\n\nrequire example.com/kit v1.0.0\n',
      'svc/main.go':
        'package main\n\nimport "example.com/kit/store"\n\ntype disk struct{}\n\nfunc (d disk) Save() {}\n\nfunc main() {\n\tstore.Use(disk{})\n}\n',
    });
    expect((await related('acme/svc::main.go::main')).outgoing_calls).toContain('acme/kit::store/store.go::Use');
    expect((await related('acme/kit::store/store.go::Use')).incoming_calls).toEqual(['acme/svc::main.go::main']);
    expect((await related('acme/kit::store/store.go::Saver')).descendants).toEqual(['acme/svc::main.go::disk']);
  });

  test('in Rust, under the name that the manifest gives it', async () => {
    const { related } = openWorkspace({
      'codec/Cargo.toml': '[package]\nname = "acme-codec"\n',
      'codec/src/lib.rs': 'pub fn encode() {}\n',
      'tool/Cargo.toml':
        '[package]\nname = "tool"\n\n[dependencies]\nwire = { package = "acme-codec", version = "1" }\n',
      'tool/src/main.rs': 'fn main() {\n    wire::encode();\n}\n',
    });
    expect((await related('acme/tool::src/main.rs::main')).outgoing_calls).toEqual(['acme/codec::src/lib.rs::encode']);
    expect((await related('acme/codec::src/lib.rs::encode')).incoming_calls).toEqual(['acme/tool::src/main.rs::main']);
  });

  test('through a third repository, and into a package of a monorepo', async () => {
    const { related } = openWorkspace({
      'mono/package.json': '{"private":true,"workspaces":["parts/*"]}',
      'mono/parts/core/package.json': manifest('core'),
      'mono/parts/core/src/index.ts': 'export class Root {\n  boot() {}\n}\n',
      'mid/package.json': manifest('mid', 'core'),
      'mid/src/index.ts': "import { Root } from 'core';\nexport class Mid extends Root {}\n",
      'top/main.ts': "import { Mid } from 'mid';\nexport function go() {\n  new Mid().boot();\n}\n",
    });
    const boot = 'acme/mono::parts/core/src/index.ts::Root.boot';
    expect((await related('acme/top::main.ts::go')).outgoing_calls).toContain(boot);
    expect((await related(boot)).incoming_calls).toEqual(['acme/top::main.ts::go']);
  });

  test('follows edits to code and to manifests on either side', async () => {
    const { related, edit, folder } = openWorkspace(npm);
    const callees = async () => (await related('acme/shop::src/main.ts::Job.run')).outgoing_calls;
    expect(await callees()).toEqual(['acme/lib::src/greet.ts::greet']);
    edit({ 'lib/src/greet.ts': "export * from './moved.js';\n", 'lib/src/moved.ts': 'export function greet() {}\n' });
    expect(await callees()).toEqual(['acme/lib::src/moved.ts::greet']);
    edit({ 'lib/package.json': manifest('@acme/old'), 'decoy/package.json': manifest('@acme/lib') });
    expect(await callees()).toEqual(['acme/decoy::src/index.ts::greet']);
    rmSync(join(folder, 'decoy'), { recursive: true });
    expect(await callees()).toEqual([]);
  });
});

describe('the border holds', () => {
  test("against a repository outside the workspace, another's fixtures and another's aliases", async () => {
    const { related } = openWorkspace({
      ...npm,
      'outsider/package.json': manifest('outsider', '@acme/lib'),
      'outsider/src/index.ts': "import { greet } from '@acme/lib';\nexport function out() {\n  greet();\n}\n",
      'lib/test/fixtures/left-pad/package.json': manifest('left-pad'),
      'lib/test/fixtures/left-pad/index.js': 'export function pad() {}\n',
      'lib/src/aliased.ts': "import { own } from 'mine';\nexport function aliased() {\n  own();\n}\n",
      'shop/tsconfig.json': '{"compilerOptions":{"paths":{"mine":["./src/own.ts"]}}}',
      'shop/src/own.ts':
        "import { pad } from 'left-pad';\nimport { out } from 'outsider';\nexport function own() {\n  pad(out());\n}\n",
    });
    expect(await related('acme/shop::src/own.ts::own', 'calls_only')).toEqual({
      outgoing_calls: [],
      incoming_calls: [],
    });
    expect((await related('acme/lib::src/greet.ts::greet')).incoming_calls).toEqual([
      'acme/shop::src/main.ts::Job.run',
    ]);
  });

  test('a package that two repositories provide is followed to neither, and the reply says so', async () => {
    const { text } = openWorkspace({ ...npm, 'decoy/package.json': manifest('@acme/lib') });
    const reply = await text('get_artifact_relationships', { identifier: 'acme/shop::src/main.ts::Job.run' });
    expect(reply).toContain('outgoing_calls: none');
    expect(reply).toContain('Not followed: @acme/lib, which both acme/lib and acme/decoy provide.');
  });
});

describe('in a large workspace', () => {
  const many = (count: number, files: (at: number) => Files): Files =>
    Object.assign({}, ...Array.from({ length: count }, (_, at) => files(at)));

  test('only the repositories that a question reaches are indexed', async () => {
    const others = many(60, (at) => ({
      [`r${at}/package.json`]: manifest(`r${at}`),
      [`r${at}/index.js`]: 'greet();\n',
    }));
    const { related, services, folder } = openWorkspace({ ...npm, ...others });
    expect((await related('acme/lib::src/greet.ts::greet')).incoming_calls).toEqual([
      'acme/shop::src/main.ts::Job.run',
    ]);
    const isIndexed = async (name: string) =>
      services.get(indexes).isStored(await services.get(listings).current(join(folder, name), ''));
    expect(await Promise.all(['shop', 'decoy', 'r7'].map(isIndexed))).toEqual([true, false, false]);
  });

  test('of many providers, those of the file in question come first', async () => {
    const providers = many(18, (at) => ({
      [`r${at}/package.json`]: manifest(`r${at}`),
      [`r${at}/index.js`]: 'module.exports = function () {};\n',
      [`web/f${at}.js`]: `const run = require('r${at}');\nfunction use() {\n  run();\n}\n`,
    }));
    const { related } = openWorkspace({ ...providers, 'web/package.json': manifest('web', 'r9') });
    expect((await related('acme/web::f9.js::use')).outgoing_calls).toEqual([
      expect.stringMatching(/^acme.r9::index.js/),
    ]);
    expect((await related('acme/r9::index.js')).incoming_calls).toEqual(['acme/web::f9.js::use']);
  });

  test('of many users, those that spell the name are read, and any left out are named', async () => {
    const users = many(20, (at) => ({
      [`r${at}/package.json`]: manifest(`r${at}`, '@acme/lib'),
      [`r${at}/index.js`]: `import { Base } from '@acme/lib';\nclass Own extends Base {}\nnew Base();\n`,
    }));
    const { call } = openWorkspace({ ...users, ...npm });
    const rare = await call('get_artifact_relationships', { identifier: 'acme/lib::src/greet.ts::greet' });
    expect(rare.data.availableRelationshipCounts.incoming_calls).toBe(1);
    expect(rare.hints.join()).not.toContain('Cut short');
    const common = await call('get_artifact_relationships', { identifier: 'acme/lib::src/base.ts::Base' });
    expect(common.data.availableRelationshipCounts.descendants).toBe(16);
    expect(common.hints[0]).toMatch(/^Cut short at 16 repositories. Uses were not looked for in acme\/r16,/);
    const last = await call('smart_callers', { symbol_name: 'acme/lib::src/base.ts::Base', path: 'acme/r19' });
    expect(last.data.targets[0].calls.map(({ path }) => path)).toContain('acme/r19::index.js');
  });
});

test('explore follows a flow into another repository, and finds the uses that come from one', async () => {
  const { call, text } = openWorkspace({
    'lib/package.json': manifest('@acme/lib'),
    'lib/src/index.ts': 'export function sendMail() {\n  openSocket();\n}\nfunction openSocket() {}\n',
    'shop/package.json': manifest('shop', '@acme/lib'),
    // The same path as the library's file.
    'shop/src/index.ts': "import { sendMail } from '@acme/lib';\nexport function placeOrder() {\n  sendMail();\n}\n",
  });
  const flow = { question: 'How does `placeOrder` lead to `openSocket`?', path: 'acme/shop::.' };
  const { data } = await call('explore', flow);
  expect(data.flow.map(({ dataSource, path, name }) => [dataSource, path, name])).toEqual([
    [undefined, 'src/index.ts', 'placeOrder'],
    ['acme/lib', 'src/index.ts', 'sendMail'],
    ['acme/lib', 'src/index.ts', 'openSocket'],
  ]);
  expect(await text('explore', flow)).toContain('acme/lib::src/index.ts');
  for (const path of ['acme/lib::.', 'workspace:team']) {
    const { leads } = (await call('explore', { question: 'sendMail', path })).data;
    expect(leads.filter(({ line }) => line === 3)).toMatchObject([{ dataSource: 'acme/shop', name: 'placeOrder' }]);
  }
});
