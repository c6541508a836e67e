import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openProject, temporaryFolder } from '../../../testing/project.js';
import { npmPages, openRegistry } from '../../../testing/registries.js';
import { formatIdentifier, splitIdentifier } from '../../../files/identifiers.js';

const SEED = { seed: 9 };
const joined = (...pieces: string[]) =>
  fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 5 }).map((parts) => parts.join(''));

function identifiersIn(value: unknown): string[] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, field]) => (key === 'identifier' ? field : identifiersIn(field)));
}

test('any source, path and symbol come back from their identifier', () => {
  const source = fc.constantFrom('app', 'acme/api', 'npm:@a/b@1.0.0', 'github:a/b@0123456789ab');
  const text = joined('a', ':', '::', '%3A', '%25', '%', '.', '/', ' ', 'é');
  fc.assert(
    fc.property(source, text, fc.option(text, { nil: undefined }), (name, path, symbol) => {
      expect(splitIdentifier(formatIdentifier({ name }, path, symbol))).toEqual({ source: name, path, symbol });
    }),
    { ...SEED, numRuns: 2000 },
  );
});

test('each heading and test title leads to its own lines, before and after an edit above it', async () => {
  const { call, write } = openProject({});
  const title = joined('a', 'B', '.', '::', '(x)', '<T>', ' ', '#', '0000', 'é', 'a.md', '->').filter(
    (each) => /^[^\s#].*[^\s#]$/.test(each) && !each.includes('  '),
  );
  const kinds = [
    { path: 'notes.md', block: (name: string, at: number) => `# ${name}\nbody${at};\n` },
    { path: 'a.test.js', block: (name: string, at: number) => `test('${name}', () => {\n  body${at};\n});\n` },
  ];
  await fc.assert(
    fc.asyncProperty(
      fc.uniqueArray(title, { minLength: 4, maxLength: 8 }),
      fc.constantFrom(...kinds),
      async (titles, { path, block }) => {
        for (const above of ['', block('Added later', 99)]) {
          write({ [path]: above + titles.map(block).join('') });
          const { data } = await call('fetch_artifacts', {
            identifiers: titles.map((each) => `app::${path}::${each}`),
          });
          expect(data.artifacts.map(({ content }) => `${content}\n`)).toEqual(titles.map(block));
        }
      },
    ),
    { ...SEED, numRuns: 30 },
  );
});

test('each overload has an identifier that survives new parameter names and a new order', async () => {
  const { call, write } = openProject({});
  const type = fc.constantFrom('int', 'String', 'int[]', 'Map<String, List<Long>>', 'boolean');
  const overloads = fc.uniqueArray(fc.array(type, { maxLength: 3 }), { minLength: 2, maxLength: 4, selector: String });
  await fc.assert(
    fc.asyncProperty(overloads, async (lists) => {
      const methods = (prefix: string) =>
        lists.map(
          (types, at) =>
            `  void put(${types.map((each, n) => `final ${each} ${prefix}${n}`).join(', ')}) { step${at}(); }\n  void step${at}() {}\n`,
        );
      write({ 'Box.java': `class Box {\n${methods('a').join('')}}\n` });
      const { targets } = (await call('smart_callees', { symbol_name: 'Box.put' })).data;
      write({ 'Box.java': `// Edited.\nclass Box {\n${methods('renamed').reverse().join('')}}\n` });
      expect(targets).toHaveLength(lists.length);
      for (const [at, { identifier }] of targets.entries()) {
        const [{ content, relationships }] = (await call('fetch_artifacts', { identifiers: [identifier] })).data
          .artifacts;
        expect(content.match(/step\d/g)).toEqual([`step${at}`]);
        expect(relationships.outgoingCalls.map((each) => each.identifier)).toEqual([`app::Box.java::Box.step${at}`]);
      }
    }),
    { ...SEED, numRuns: 8 },
  );
});

const mixed = {
  'jobs.py':
    'def start():\n    def pump():\n        pass\n    pump()\n\nclass Runner:\n    def start(self):\n        self.pump = start()\n',
  'src/pump.cpp':
    'namespace net {\nstruct Pump { void run(); bool operator==(int); };\nvoid Pump::run() {}\nbool Pump::operator==(int n) { run(); return n; }\n}\n',
  'src/lib.rs':
    'pub struct Pump;\nimpl Pump {\n    pub fn new() -> Pump { Pump }\n}\nmod inner {\n    fn pump() { super::Pump::new(); }\n}\n',
  'docs/guide.md': '# The net::Pump.run() call\n\nA pump.\n',
  'notes.txt': `${'filler\n'.repeat(40)}How to prime a pump.\n`,
  deploy: '#!/bin/bash\npump() {\n  echo\n}\nmain() {\n  pump\n}\n',
  ...(process.platform !== 'win32' && { 'man/Net::Pump.py': 'def pump():\n    pass\n' }),
};

test('an identifier from any tool works in the others', async () => {
  const sources = [{ name: 'acme/api', path: temporaryFolder(mixed) }];
  const { call } = openProject({}, { config: { sources } });
  const [path, data_sources] = ['acme/api', ['acme/api']];
  const calls: [string, object][] = [
    ['get_file_tree', { data_source: path }],
    ['smart_search', { query: 'pump', path, max_results: 30 }],
    ['semantic_search', { question: 'How is a pump primed?', data_sources }],
    ['grep_search', { query: 'pump', data_sources }],
    ['smart_callers', { symbol_name: 'pump', path }],
    ['smart_callees', { symbol_name: 'start', path }],
    ['smart_unfold', { symbol_name: 'Pump::run', path }],
    ['impact', { symbol_name: 'Pump::new', path }],
    ['query_artifact_metadata', { statement: 'SELECT identifier FROM symbols', data_sources }],
  ];
  const all = new Set<string>();
  for (const [tool, query] of calls) {
    const { data } = await call(tool, query);
    const identifiers = data.rows?.flat() ?? identifiersIn(data);
    expect(identifiers, tool).not.toEqual([]);
    for (const each of identifiers) all.add(each);
  }
  expect([...all]).toEqual(
    expect.arrayContaining(
      ['.', 'src', 'deploy::pump', 'notes.txt::0001', 'jobs.py::start.pump'].map((each) => `acme/api::${each}`),
    ),
  );
  for (const identifier of all) {
    const [artifact] = (await call('fetch_artifacts', { identifiers: [identifier] })).data.artifacts;
    expect(artifact, identifier).toMatchObject({ found: true, resolvedIdentifier: undefined });
    expect((await call('get_artifact_relationships', { identifier })).data.found, identifier).toBe(true);
    const isSymbol = splitIdentifier(identifier)!.symbol !== undefined;
    const others: [string, object][] = [
      ['smart_outline', { file_path: identifier }],
      ['grep_search', { query: 'p', paths: [identifier] }],
      [artifact.kind === 'folder' ? 'get_file_tree' : 'read_file', { path: identifier }],
    ];
    if (isSymbol) others.push(['smart_unfold', { symbol_name: identifier }]);
    for (const [tool, query] of others)
      expect((await call(tool, query)).status, `${tool} ${identifier}`).not.toBe('error');
    if (!artifact.relationships) continue;
    for (const tool of ['smart_callers', 'smart_callees'])
      expect((await call(tool, { symbol_name: identifier })).data.targets, `${tool} ${identifier}`).toHaveLength(1);
  }
});

test('a name that only looks like an identifier stays a name', async () => {
  const { call } = openProject({ 'src/lib.rs': 'pub mod src {\n    pub fn run() {}\n}\n' });
  expect((await call('smart_callers', { symbol_name: 'src::run' })).data.targets).toHaveLength(1);
  expect((await call('smart_unfold', { symbol_name: 'app::src::run' })).status).not.toBe('error');
});

test("a remote source's identifiers work too", async () => {
  const files = { 'lib/a.js': 'function prime() {}\nfunction start() {\n  prime();\n}\n', Makefile: 'all:\n' };
  const { call } = await openRegistry((url) => npmPages(url, 'pump', { '1.0.0': { files } }));
  const identifiers = identifiersIn((await call('get_file_tree', { data_source: 'npm:pump' })).data);
  identifiers.push('npm:pump@1.0.0::lib/a.js::prime');
  const { artifacts } = (await call('fetch_artifacts', { identifiers })).data;
  expect(artifacts.filter(({ found }) => !found)).toEqual([]);
  expect(artifacts.at(-1).relationships.incomingCalls[0].identifier).toBe('npm:pump@1.0.0::lib/a.js::start');
});
