import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { openForServers, placesIn } from '../../testing/language-servers.js';

const shop = {
  'src/prices.ts': [
    '/** The rate of tax. */',
    'export function rate(): number {',
    '  return 0.2;',
    '}',
    'export class Cart {',
    '  total() {',
    '    return Math.round(rate() + rate());',
    '  }',
    '}',
    'export class Bill {',
    '  total() {}',
    '}',
    '',
  ].join('\n'),
  'src/till.ts':
    "import { Cart, rate } from './prices';\nexport function pay() {\n  return new Cart().total() + rate();\n}\n",
  'src/till.test.ts': "import { rate } from './prices';\nrate();\n",
};
const rate = { uri: 'src/prices.ts', symbolName: 'rate', lineHint: 2 };
const range = (line: number, character: number, length: number) => ({
  start: { line, character },
  end: { line, character: character + length },
});

describe('replies', () => {
  test('a definition has an absolute uri and numbered content', async () => {
    const project = openForServers(shop);
    const query = { uri: 'src/till.ts', symbolName: 'rate', lineHint: 3, contextLines: 1 };
    expect((await project.call('lspGotoDefinition', query)).data).toMatchObject({
      lspMode: 'semantic',
      resolvedPosition: { line: 2, character: 30 },
      searchRadius: 2,
      locations: [
        {
          uri: join(project.root, 'src/prices.ts'),
          range: range(1, 16, 4),
          displayRange: { startLine: 1, endLine: 3 },
          content: '    1| /** The rate of tax. */\n>   2| export function rate(): number {\n    3|   return 0.2;',
        },
      ],
    });
  });

  test('references are grouped by file, and only the definition is marked as one', async () => {
    expect(await openForServers(shop).text('lspFindReferences', { ...rate, uri: 'src/till.ts', lineHint: 3 })).toBe(
      [
        '7 references to rate in 3 files (TypeScript)',
        'src/prices.ts',
        '2| export function rate(): number {  [definition]',
        '7| return Math.round(rate() + rate());',
        'src/till.test.ts',
        "1| import { rate } from './prices';",
        '2| rate();',
        'src/till.ts',
        "1| import { Cart, rate } from './prices';",
        '3| return new Cart().total() + rate();',
      ].join('\n'),
    );
  });

  test('references are filtered, then paged, and the hint is the next call', async () => {
    const project = openForServers(shop);
    const query = { ...rate, includePattern: ['src/**'], excludePattern: ['*.test.ts'], referencesPerPage: 3 };
    const { data, hints } = await project.call('lspFindReferences', query);
    expect(data).toMatchObject({
      totalReferences: 5,
      filteredOut: 2,
      hasMultipleFiles: true,
      pagination: { currentPage: 1, totalPages: 2, hasMore: true, resultsPerPage: 3, totalResults: 5 },
    });
    expect(data.locations[0]).toMatchObject({ uri: 'src/prices.ts', isDefinition: true });
    const next = JSON.parse(hints[0]!.replace('Next page: lspFindReferences ', ''));
    expect(await project.places('lspFindReferences', next)).toEqual(['src/till.ts:1', 'src/till.ts:3']);
  });

  test('hovers at once do not spell a secret that one of them has had masked meanwhile', async () => {
    const secret = 'k9xQ2mZ7pL4vB8nR';
    const project = openForServers({
      'settings.ts': `export const password = '${secret}';\n`,
      'a.ts': "import { password } from './settings';\nexport const copy = password;\nexport const again = copy;\n",
      'b.ts': 'export function other() {}\n',
    });
    const [, ...hovers] = await Promise.all([
      project.call('lspGotoDefinition', { uri: 'b.ts', symbolName: 'other' }),
      ...['copy', 'again', 'copy'].map((symbolName) => project.call('lspHover', { uri: 'a.ts', symbolName })),
    ]);
    for (const { data } of hovers) {
      expect(data.lspMode).toBe('semantic');
      expect(JSON.stringify(data)).not.toContain(secret);
    }
  });

  test('hover gives the type, the doc comment and the place', async () => {
    expect(await openForServers(shop).text('lspHover', { uri: 'src/till.ts', symbolName: 'rate' })).toMatch(
      /^rate \(TypeScript\), defined at src\/prices.ts:2\n.*rate\(\): number.*The rate of tax\.$/s,
    );
  });

  test('implementations of an interface and of its method', async () => {
    const project = openForServers({
      'store.ts': 'export interface Store {\n  save(): void;\n}\nclass Other { save() {} }\n',
      'disk.ts': "import type { Store } from './store';\nclass Disk implements Store {\n  save() {}\n}\n",
    });
    const of = (symbolName: string) => project.places('lspFindImplementations', { uri: 'store.ts', symbolName });
    expect([await of('Store'), await of('Store.save')]).toEqual([['disk.ts:2'], ['disk.ts:3']]);
  });
});

describe('call hierarchy', () => {
  test('follows callers to the depth asked for', async () => {
    const project = openForServers(shop);
    const query = { ...rate, direction: 'incoming', depth: 2 };
    expect(await project.text('lspCallHierarchy', query)).toBe(
      [
        '4 callers within 2 levels of rate (TypeScript)',
        'Callers of rate src/prices.ts:2',
        '  total src/prices.ts:7| return Math.round(rate() + rate());',
        '  till.test.ts src/till.test.ts:2| rate();',
        '  pay src/till.ts:3| return new Cart().total() + rate();',
        'Callers of total src/prices.ts:6',
        '  pay src/till.ts:3| return new Cart().total() + rate();',
      ].join('\n'),
    );
    const { data } = await project.call('lspCallHierarchy', { ...query, depth: 1 });
    expect(data.item).toMatchObject({ name: 'rate', kind: 'function', selectionRange: range(1, 16, 4) });
    expect(data.incomingCalls).toHaveLength(3);
    expect(data.incomingCalls[0]).toMatchObject({
      from: { name: 'total', kind: 'method', uri: join(project.root, 'src/prices.ts') },
      fromRanges: [range(6, 22, 4), range(6, 31, 4)],
    });
  });

  test('marks a cycle, and does not walk into libraries', async () => {
    const project = openForServers({
      'a.ts': 'function even() {\n  odd();\n}\nfunction odd() {\n  parseInt(even());\n}\n',
    });
    expect(
      await project.text('lspCallHierarchy', { uri: 'a.ts', symbolName: 'even', direction: 'outgoing', depth: 3 }),
    ).toBe(
      [
        '3 callees within 3 levels of even (TypeScript)',
        'Calls in even a.ts:1',
        '  odd a.ts:4, on line 2',
        'Calls in odd a.ts:4',
        '  even a.ts:1, on line 5  [cycle]',
        '  parseInt (library), on line 5',
      ].join('\n'),
    );
  });
});

test('the callers of a Python constructor are those of its class', async () => {
  const project = openForServers({ 'a.py': 'class Cart:\n    def __init__(self): pass\ndef shop():\n    Cart()\n' });
  const { data } = await project.call('lspCallHierarchy', {
    uri: 'a.py',
    symbolName: '__init__',
    direction: 'incoming',
  });
  expect([data.engine, data.incomingCalls.map(({ from }: any) => from.name)]).toEqual(['pyright', ['shop']]);
});

describe('finding the symbol', () => {
  test.each([
    ['a hint two lines off', { symbolName: 'rate', lineHint: 4 }, 1, 16],
    ['a hint on its doc comment', { symbolName: 'rate', lineHint: 1 }, 1, 16],
    ['a hint far off', { symbolName: 'rate', lineHint: 900 }, 1, 16],
    ['no hint', { symbolName: 'rate' }, 1, 16],
    ['a qualified name', { symbolName: 'Bill.total' }, 10, 2],
    ['an identifier', { symbolName: 'app::src/prices.ts::Bill.total' }, 10, 2],
    ['a second occurrence', { symbolName: 'rate', lineHint: 7, orderHint: 1 }, 6, 31],
    ['a name that is only used', { symbolName: 'Math.round' }, 6, 16],
  ])('%s', async (_, query, line, character) => {
    const { data } = await openForServers(shop).call('lspGotoDefinition', { uri: 'src/prices.ts', ...query });
    expect(data.resolvedPosition).toEqual({ line, character });
  });

  test('a choice among namesakes is told', async () => {
    const { hints } = await openForServers(shop).call('lspHover', { uri: 'src/prices.ts', symbolName: 'total' });
    expect(hints).toEqual(['Took the total on line 6. For another, set lineHint to 11.']);
  });

  test('a name that is not there is an empty answer of its own kind', async () => {
    const { status, data } = await openForServers(shop).call('lspFindReferences', { ...rate, symbolName: 'rat' });
    expect([status, data]).toEqual(['empty', { errorType: 'symbol_not_found', searchRadius: 2 }]);
  });

  test('columns count UTF-16 units', async () => {
    const project = openForServers({
      'a.ts': 'declare const id: 1, f: any;\nf("😀", id);\n',
      'a.py': 'id = f = 1\nf("😀", id)\n',
    });
    for (const uri of ['a.ts', 'a.py']) {
      const { data } = await project.call('lspFindReferences', { uri, symbolName: 'id', lineHint: 2 });
      expect([data.lspMode, data.locations[1].range]).toEqual(['semantic', range(1, 8, 2)]);
    }
  });

  test('a file URI and an odd folder name reach the same file', async () => {
    const project = openForServers({ 'my @app/[é] #1.ts': 'export const a = 1;\na;\n' });
    const uri = pathToFileURL(join(project.root, 'my @app/[é] #1.ts')).href;
    const { data, hints } = await project.call('lspFindReferences', { uri, symbolName: 'a' });
    expect([placesIn(data), data.locations[0].isDefinition, hints]).toEqual([
      ['my @app/[é] #1.ts:1', 'my @app/[é] #1.ts:2'],
      true,
      [],
    ]);
  });

  test.each([
    ['CRLF', (text: string) => text.replaceAll('\n', '\r\n')],
    ['CR', (text: string) => text.replaceAll('\n', '\r')],
    ['a byte order mark', (text: string) => `\ufeff${text}`],
    ['UTF-16', (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['Latin-1', (text: string) => Buffer.from(text, 'latin1')],
  ])('files saved with %s give the same answers', async (form, save) => {
    const files = {
      'tsconfig.json': '{}',
      'a.ts': '/* é */ export function rate() {}\nrate();\n',
      'b.ts': "/* é */ import { rate } from './a';\nrate();\n",
      'a.py': 'x = "é"; rate = 1\nrate\n',
      'b.py': 'x = "é"; from a import rate\nrate\n',
    };
    const clean = openForServers(files);
    const odd = openForServers(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, save(text)])));
    // Python source is never UTF-16.
    for (const uri of form === 'UTF-16' ? ['b.ts'] : ['b.ts', 'b.py']) {
      const query = { uri, symbolName: 'rate', lineHint: 2 };
      expect((await odd.call('lspFindReferences', query)).data).toEqual(
        (await clean.call('lspFindReferences', query)).data,
      );
    }
  });
});

describe('whole answers', () => {
  const monorepo = {
    'lib/tsconfig.json': '{}',
    'lib/index.ts': 'export function fmt() {}\nexport { fmt as format };\n',
    'app/tsconfig.json': '{}',
    'app/main.ts': "import { fmt } from '../lib';\nexport function main() { fmt(); }\n",
    'web/tsconfig.json': '{}',
    'web/page.ts': "import { format } from '../lib';\nformat();\n",
  };
  const fmt = { uri: 'lib/index.ts', symbolName: 'fmt' };

  test('projects with no references between them are all searched, under a new name too', async () => {
    const places = await openForServers(monorepo).places('lspFindReferences', fmt);
    expect(places.filter((place) => !place.startsWith('lib'))).toEqual([
      'app/main.ts:1',
      'app/main.ts:2',
      'web/page.ts:1',
      'web/page.ts:2',
    ]);
    const { data } = await openForServers(monorepo).call('lspCallHierarchy', { ...fmt, direction: 'incoming' });
    expect(data.incomingCalls.map(({ from }: any) => from.path)).toEqual(['app/main.ts', 'web/page.ts']);
  });

  test('each of several questions at once searches the projects that another of them loads', async () => {
    const project = openForServers({ ...monorepo, 'lib/other.ts': 'export function other() {}\n' });
    // The first holds the others up while the server starts, so that they run together.
    const [, ...answers] = await Promise.all([
      project.places('lspGotoDefinition', { uri: 'lib/other.ts', symbolName: 'other' }),
      project.places('lspFindReferences', fmt),
      project.places('lspFindReferences', { ...fmt, lineHint: 2 }),
      project.places('lspFindReferences', fmt),
    ]);
    for (const places of answers) expect(places).toEqual(expect.arrayContaining(['app/main.ts:2', 'web/page.ts:2']));
  });

  test('files that hold the name and that the server cannot link are named', async () => {
    const project = openForServers({
      ...monorepo,
      'cli/run.ts': "import { fmt } from '@absent/lib';\n",
      'A.vue': '<b>{{ fmt() }}</b>',
    });
    expect((await project.call('lspFindReferences', fmt)).hints).toEqual([
      expect.stringContaining('"fmt" is also in A.vue, cli/run.ts'),
    ]);
  });

  test('a use through require is found, and a namesake or a comment draws no hint', async () => {
    const project = openForServers({
      'a.js': 'function fmt() {}\nexports.fmt = fmt;\nexports.pad = function () {};\n',
      'b.js': "var fmt = require('./a').fmt;\nvar pad = require('./a').pad;\nfunction go() { fmt(pad()); }\n",
      'c.js': 'exports.other = function (pad) { return pad; };\n// pad\n',
    });
    const { data, hints } = await project.call('lspFindReferences', { uri: 'a.js', symbolName: 'pad' });
    expect([data.lspMode, placesIn(data), hints]).toEqual(['semantic', ['a.js:3', 'b.js:2', 'b.js:2', 'b.js:3'], []]);
    expect(await project.text('lspCallHierarchy', { uri: 'a.js', symbolName: 'fmt', direction: 'incoming' })).toContain(
      'go b.js:3',
    );
  });

  test('a local name is not looked for in other files, but a member is', async () => {
    const project = openForServers({
      ...monorepo,
      'lib/a.ts': 'export function a(fmt: 1) {\n  const main = fmt;\n  return { size: main };\n}\n',
      'app/b.ts': "import { a } from '../lib/a';\na(1).size;\n",
    });
    for (const symbolName of ['fmt', 'main']) {
      const { data, hints } = await project.call('lspFindReferences', { uri: 'lib/a.ts', symbolName });
      expect([data.totalReferences, hints]).toEqual([2, []]);
    }
    expect(await project.places('lspFindReferences', { uri: 'lib/a.ts', symbolName: 'size' })).toEqual([
      'app/b.ts:2',
      'lib/a.ts:3',
    ]);
  });

  test("Python's packages in one repository, and its renamed imports, are followed", async () => {
    const project = openForServers({
      'lib/pyproject.toml': '',
      'lib/src/prices/__init__.py': 'def rate(): pass\n',
      'app/main.py': 'from prices import rate as r\ndef pay():\n    r()\n',
    });
    const query = { uri: 'lib/src/prices/__init__.py', symbolName: 'rate' };
    expect(await project.places('lspFindReferences', query)).toContain('app/main.py:3');
    const { data } = await project.call('lspCallHierarchy', { ...query, direction: 'incoming' });
    expect(data.incomingCalls.map(({ from }: any) => from.name)).toEqual(['pay']);
  });

  test('an import that leads nowhere is not passed off as the definition', async () => {
    const project = openForServers({
      'a.ts': "import { rate } from 'absent';\nrate();\n",
      'a.py': 'from absent import rate\nrate()\n',
      'b.cjs': "var rate = require('absent')\nrate();\n",
    });
    for (const uri of ['a.ts', 'a.py', 'b.cjs']) {
      const query = { uri, symbolName: 'rate', lineHint: 2 };
      expect((await project.call('lspGotoDefinition', query)).data.locations).toEqual([]);
      const { data } = await project.call('lspFindReferences', query);
      const own = data.locations.filter(({ path }: any) => path === uri);
      expect(own.map(({ isDefinition }: any) => isDefinition)).toEqual([false, false]);
    }
  });

  test('a package installed later, and ignored code that is generated again, are seen', async () => {
    const project = openForServers({
      '.gitignore': 'node_modules\ngen\n',
      'gen/api.ts': 'export const get = 1;\n',
      'a.ts': "import { get } from './gen/api';\nimport { pad } from 'pad';\n",
    });
    const definitionOf = (symbolName: string) => project.places('lspGotoDefinition', { uri: 'a.ts', symbolName });
    expect(await definitionOf('get')).toEqual(['gen/api.ts:1']);
    project.write({ 'gen/api.ts': '\n\nexport const get = 1;\n' });
    expect(await definitionOf('get')).toEqual(['gen/api.ts:3']);
    project.write({ 'node_modules/pad/index.d.ts': 'export const pad: 1;\n' });
    expect(await definitionOf('pad')).toEqual(['node_modules/pad/index.d.ts:1']);
  });
});

describe('ignored files', () => {
  const typeOf = async ({ call }: ReturnType<typeof openForServers>, uri: string) =>
    (await call('lspHover', { uri, symbolName: 'rate' })).data.contents;

  test.each([
    [
      'a.ts',
      "import { get } from './gen/api';\nconst rate = get();\n",
      'gen/api.ts',
      'export declare function get(): T;\n',
      'number',
      'string',
    ],
    ['a.py', 'from gen.api import get\nrate = get()\n', 'gen/api.py', 'def get() -> T: ...\n', 'int', 'str'],
  ])('generated again, give %s the new type', async (uri, source, path, generated, before, after) => {
    const project = openForServers({ '.gitignore': 'gen\n', [uri]: source, [path]: generated.replace('T', before) });
    expect(await typeOf(project, uri)).toContain(`rate: ${before}`);
    project.write({ [path]: generated.replace('T', after) });
    expect(await typeOf(project, uri)).toContain(`rate: ${after}`);
  });

  test('include a tsconfig.json, whose change is seen', async () => {
    const config = (strict: boolean) => ({ 'tsconfig.json': JSON.stringify({ compilerOptions: { strict } }) });
    const project = openForServers({
      '.gitignore': 'tsconfig.json\n',
      'a.ts': 'export const rate = [1].pop();\n',
      ...config(false),
    });
    expect(await typeOf(project, 'a.ts')).not.toContain('undefined');
    project.write(config(true));
    expect(await typeOf(project, 'a.ts')).toContain('number | undefined');
  });
});
