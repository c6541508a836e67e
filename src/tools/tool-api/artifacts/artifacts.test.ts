import { describe, expect, test } from 'vitest';
import { openProject } from '../../../testing/project.js';

const shop = {
  'README.md': '# Shop\n\nSells things on the web.\n',
  '.gitignore': 'dist\n',
  'dist/out.js': '',
  'src/cart.ts': [
    "import { tax } from './tax/rates.js';",
    '/** What a customer has picked. */',
    'export class Cart {',
    '  /** The price with <tax> & all. */',
    '  total() {',
    '    return tax(1);',
    '  }',
    '}',
    'export class GiftCart extends Cart {',
    '  total() {',
    '    return 0;',
    '  }',
    '}',
    'export function checkout(cart: Cart) {',
    '  return cart.total();',
    '}\n',
  ].join('\n'),
  'src/tax/index.ts': '// Copyright Acme.\n\n// Tax rules by country.\n\nexport * from "./rates.js";\n',
  'src/tax/rates.ts': 'export function tax(price: number) {\n  return price;\n}\nexport const RATE = 2;\n',
  'test/cart.test.ts': "import { Cart } from '../src/cart.js';\ntest('adds up', () => {\n  new Cart().total();\n});\n",
};
const TOTAL = 'app::src/cart.ts::Cart.total';

describe('get_file_tree', () => {
  test('says what each file and folder is for', async () => {
    expect(await openProject(shop).text('get_file_tree')).toMatchInlineSnapshot(`
      "app::. (6 files) - Sells things on the web.
        src/ (3 files)
          tax/ (2 files) - Tax rules by country.
            index.ts - Tax rules by country.
            rates.ts - Defines tax, RATE
          cart.ts - Cart: What a customer has picked.
        test/ (1 file)
          cart.test.ts - Tests: adds up
        .gitignore
        README.md - Sells things on the web.
      Ignored: dist"
    `);
  });

  test('keeps to its bounds, and counts what it leaves out', async () => {
    const { call, text } = openProject(shop);
    const { data } = await call('get_file_tree', { path: 'src', max_depth: 1 });
    expect(data).toMatchObject({ nodeCount: 2, truncated: true });
    expect(data.tree.children[0]).toMatchObject({ identifier: 'app::src/tax', fileCount: 2, omitted: 2 });
    expect((await call('get_file_tree', { max_nodes: 3 })).data).toMatchObject({ nodeCount: 3, tree: { omitted: 1 } });
    expect(await text('get_file_tree', { output_depth: 1 })).not.toContain('cart.ts');
    expect((await call('get_file_tree', { output_depth: 1 })).data.nodeCount).toBe(9);
  });

  test('a small budget takes fewer nodes, and loses no top folder', async () => {
    const files = Object.fromEntries(Array.from({ length: 60 }, (_, at) => [`${'abc'[at % 3]}/file-${at}.txt`, '']));
    const reply = await openProject(files).text('get_file_tree', { max_tokens: 100 });
    expect(reply).toMatch(/a\/ \(20 files\)[^]+b\/ \(20 files\)[^]+c\/ \(20 files\)[^]+and \d+ more/);
    expect(reply).not.toContain('Cut short');
  });
});

describe('fetch_artifacts', () => {
  test('gives source, a preview of calls, and a reason for each identifier that fails', async () => {
    const identifiers = [TOTAL, 'app::README.md', 'app::src/cart.ts::Cart.totl', 'other::a.ts'];
    const { text } = openProject(shop);
    expect(await text('fetch_artifacts', { identifiers })).toMatchInlineSnapshot(`
      "<artifacts>
      <artifact identifier="app::src/cart.ts::Cart.total" contentByteSize="71">
      <content>
      4 |   /** The price with <tax> & all. */
      5 |   total() {
      6 |     return tax(1);
      7 |   }
      </content>
      <relationships>
      <outgoing_calls count="1">
      <call identifier="app::src/tax/rates.ts::tax" summary="export function tax(price: number)"/>
      </outgoing_calls>
      <incoming_calls count="2">
      <call identifier="app::src/cart.ts::checkout" summary="export function checkout(cart: Cart)"/>
      <call identifier="app::test/cart.test.ts::adds up" summary="test('adds up')"/>
      </incoming_calls>
      </relationships>
      </artifact>
      <artifact identifier="app::README.md" contentByteSize="33">
      <content>
      1 | # Shop
      2 |
      3 | Sells things on the web.
      </content>
      </artifact>
      <not_found count="2">
      <artifact identifier="app::src/cart.ts::Cart.totl" reason="src/cart.ts has no symbol or chunk named &quot;Cart.totl&quot;."/>
      <artifact identifier="other::a.ts" reason="No data source is named other. Sources: app."/>
      </not_found>
      <hint>Take identifiers from semantic_search, grep_search or get_file_tree, and send them unchanged.</hint>
      </artifacts>
      hint: Nearest to those not found: fetch_artifacts {"identifiers":["app::src/cart.ts::Cart.total"]}"
    `);
  });

  test('data_source stands in for a source that is unknown or left out', async () => {
    const identifiers = ['acme/shop::src/cart.ts::checkout', 'src/cart.ts::checkout', 'app::src/cart.ts::total'];
    const { data } = await openProject(shop).call('fetch_artifacts', { identifiers, data_source: 'app' });
    expect(data.artifacts.map((each) => each.resolvedIdentifier)).toEqual([
      'app::src/cart.ts::checkout',
      'app::src/cart.ts::checkout',
      TOTAL,
    ]);
  });

  test('what no tool may read is refused, and the rest still come back', async () => {
    const identifiers = ['app::../x.ts', 'app::.env', 'app::logo.png', TOTAL];
    const { call } = openProject({ ...shop, '.env': 'KEY=k9x', 'logo.png': new Uint8Array(9) });
    const { data } = await call('fetch_artifacts', { identifiers });
    expect(data.artifacts.map(({ found, reason }) => found || /outside|credentials|binary/.exec(reason)?.[0])).toEqual([
      'outside',
      'credentials',
      'binary',
      true,
    ]);
  });

  test('a type comes with its impl blocks, each line under its own number', async () => {
    const { text } = openProject({ 'a.rs': 'struct A;\nstruct B;\nimpl A {\n}\n' });
    expect(await text('fetch_artifacts', { identifiers: 'app::a.rs::A' })).toContain(
      '1 | struct A;\n3 | impl A {\n4 | }\n</',
    );
  });

  test('a symbol that is not where its identifier says is suggested where it is', async () => {
    const { call } = openProject(shop);
    await call('smart_index');
    const { data } = await call('fetch_artifacts', {
      identifiers: ['app::src/old.ts::Cart.total', 'app::src/tax/rates.ts::Cart.total', 'Cart.total'],
    });
    for (const artifact of data.artifacts) expect(artifact).toMatchObject({ found: false, suggestions: [TOTAL] });
  });

  test('a large artifact gives way to small ones, and says where to go on', async () => {
    const { call } = openProject({ ...shop, 'big.txt': 'a line of text\n'.repeat(3000) });
    const { data, hints } = await call('fetch_artifacts', { identifiers: ['app::big.txt', TOTAL], max_tokens: 1000 });
    const [big, small] = data.artifacts;
    expect(big).toMatchObject({
      truncated: true,
      contentByteSize: 45_000,
      nextLine: big.content.split('\n').length + 1,
    });
    expect(small.content).toMatch(/tax\(1\);\n {2}}$/);
    expect(hints[0]).toContain(`read_file {"path":"app::big.txt","start_line":${big.nextLine},"end_line":3000}`);
  });
});

describe('get_artifact_relationships', () => {
  test('lists the groups of a profile, and points to the others', async () => {
    const { text } = openProject(shop);
    expect(await text('get_artifact_relationships', { identifier: TOTAL })).toMatchInlineSnapshot(`
      "app::src/cart.ts::Cart.total
      outgoing_calls (1):
        app::src/tax/rates.ts::tax (line 1; at src/cart.ts:6) export function tax(price: number)
      incoming_calls (2):
        app::src/cart.ts::checkout (line 14; at 15) export function checkout(cart: Cart)
        app::test/cart.test.ts::adds up (line 2; at 3) test('adds up')
      hint: Also descendants (1): get_artifact_relationships {"identifier":"app::src/cart.ts::Cart.total","profile":"inheritance_only"}"
    `);
  });

  test.each([
    [
      ['calls_only', 'CallsOnly', 'callsOnly'],
      ['outgoing_calls', 'incoming_calls'],
    ],
    [
      ['inheritance_only', 'InheritanceOnly', 'inheritanceOnly'],
      ['ancestors', 'descendants'],
    ],
    [
      ['all_relevant', 'AllRelevant', 'allRelevant'],
      ['outgoing_calls', 'incoming_calls', 'ancestors', 'descendants'],
    ],
    [['references_only', 'ReferencesOnly', 'referencesOnly'], ['references']],
  ])('%j give %j, and count all five', async (spellings, types) => {
    const { call } = openProject(shop);
    for (const profile of spellings) {
      const { data } = await call('get_artifact_relationships', { identifier: 'app::src/cart.ts::Cart', profile });
      expect(data.relationships.map(({ type }) => type)).toEqual(types);
      expect(data).toMatchObject({
        profile: spellings[0],
        availableRelationshipCounts: {
          outgoing_calls: 1,
          incoming_calls: 1,
          ancestors: 0,
          descendants: 1,
          references: 3,
        },
      });
    }
  });

  test('a cut group keeps its total, and a guess is marked', async () => {
    const { call } = openProject(shop);
    const cut = await call('get_artifact_relationships', { identifier: TOTAL, max_count_per_type: 1 });
    expect(cut.data.relationships[1]).toMatchObject({ totalCount: 2, returnedCount: 1, truncated: true });
    const { data } = await call('get_artifact_relationships', { identifier: 'app::src/cart.ts::GiftCart.total' });
    expect(data.relationships[1].items[0].callSites).toEqual([
      { position: 'src/cart.ts:15', confidence: 0.7, why: 'dispatch' },
    ]);
  });

  test('not found, unknown and none read differently', async () => {
    const { call, text } = openProject(shop);
    expect((await call('get_artifact_relationships', { identifier: `${TOTAL}s` })).data.found).toBe(false);
    expect(await text('get_artifact_relationships', { identifier: 'app::README.md::Shop' })).toContain('Unknown: ');
    expect(await text('get_artifact_relationships', { identifier: 'app::src/tax/rates.ts::RATE' })).toContain(
      'incoming_calls: none',
    );
  });
});
