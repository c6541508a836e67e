import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type Files, openProject, temporaryFolder } from '../testing/project.js';

const solidity = readFileSync(
  createRequire(import.meta.url).resolve('@repomix/tree-sitter-wasms/out/tree-sitter-solidity.wasm'),
);
const SOURCE = '// Holds coins.\ncontract Vault {\n  event Paid();\n  function pay() public {}\n}\n';

function projectWith(grammar: object, files: Files, configFile = '.code-research.json') {
  const config = JSON.stringify({ grammars: { solidity: { extensions: ['.sol'], ...grammar } } });
  const project = openProject({ [configFile]: config, 'vault.sol': SOURCE, 'a.py': 'def f(): pass', ...files });
  return { ...project, outline: () => project.text('smart_outline', { file_path: 'vault.sol' }) };
}

test('a grammar package needs no query, and none of its JavaScript runs', async () => {
  const files = {
    'node_modules/tree-sitter-solidity/tree-sitter-solidity.wasm': solidity,
    'node_modules/tree-sitter-solidity/index.js': 'require("fs").writeFileSync(__dirname + "/ran", "")',
  };
  const { outline, root } = projectWith(
    { package: 'tree-sitter-solidity', query: 'absent.scm' },
    files,
    '.claude-mem.json',
  );
  expect(await outline()).toBe(
    'vault.sol (solidity, 5 lines)\n2-5 contract Vault -- Holds coins.\n  4 function pay() public',
  );
  expect(existsSync(join(root, 'node_modules/tree-sitter-solidity/ran'))).toBe(false);
});

test('a query says what the symbols are', async () => {
  const query = '(contract_declaration name: (_) @name) @cls\n(event_definition name: (_) @name) @definition.method';
  const { call } = projectWith({ wasm: 'g.wasm', query: 'g.scm' }, { 'g.wasm': solidity, 'g.scm': query });
  const { data } = await call('smart_unfold', { symbol_name: 'Vault.Paid' });
  expect(data.symbols).toMatchObject([{ kind: 'method', startLine: 3, source: '  event Paid();' }]);
});

test.each([
  [
    'a query with a mistake',
    { query: 'g.scm' },
    { 'g.wasm': solidity, 'g.scm': '(no_such_node) @func' },
    'no_such_node',
  ],
  ['a file that is no grammar', {}, { 'g.wasm': 'text' }, 'magic word'],
  [
    'a package with no WebAssembly',
    { wasm: undefined, package: 'p' },
    { 'node_modules/p/index.js': '' },
    'build --wasm',
  ],
])('%s is named, and other languages work', async (_, grammar, files, cause) => {
  const { outline, text } = projectWith({ wasm: 'g.wasm', ...grammar }, files);
  expect(await outline()).toMatch(new RegExp(`skipped: the solidity grammar did not load: .*${cause}`));
  expect(await text('smart_outline', { file_path: 'a.py' })).toContain('1 def f()');
});

test('a grammar or query outside the project is refused, by path or by link', async () => {
  const outside = temporaryFolder({ 'g.wasm': solidity, 'g.scm': '' });
  const linked = projectWith({ wasm: 'g.wasm' }, {});
  symlinkSync(join(outside, 'g.wasm'), join(linked.root, 'g.wasm'));
  const byPath = projectWith({ wasm: join(outside, 'g.wasm') }, {});
  const byQuery = projectWith({ wasm: 'g.wasm', query: join(outside, 'g.scm') }, { 'g.wasm': solidity });
  for (const { outline } of [linked, byPath, byQuery])
    expect(await outline()).toContain('is not a file of the project');
});

const sized = (bytes: number[]) => [bytes.length, ...bytes];
const named = (name: string) => sized([...Buffer.from(name)]);
const MEMORY_INFO = [1, ...sized([0, 0, 0, 0])];

/** A module with no code: a link section, and one exported constant. */
function emptyModule(link: number[], exported: string) {
  const sections = [0, ...sized([...named('dylink.0'), ...link]), 6, ...sized([1, 0x7f, 0, 0x41, 0, 0x0b])];
  return Uint8Array.from([0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, ...sections, 7, ...sized([1, ...named(exported), 3, 0])]);
}

test.each([
  ['embeds JavaScript', emptyModule(MEMORY_INFO, '__em_js__helper')],
  ['embeds JavaScript', emptyModule(MEMORY_INFO, '__start_em_asm')],
  ['is not a self-contained grammar', emptyModule([...MEMORY_INFO, 2, ...sized([1, ...named('other.wasm')])], 'a')],
])('a module that %s is refused before it is linked', async (cause, module) => {
  expect(await projectWith({ wasm: 'g.wasm' }, { 'g.wasm': module }).outline()).toContain(`it ${cause}`);
});

test('a query that marks exports leaves the other symbols unexported', async () => {
  const query = '(function_definition name: (_) @name) @func @exp\n(event_definition name: (_) @name) @method';
  const { call } = projectWith({ wasm: 'g.wasm', query: 'g.scm' }, { 'g.wasm': solidity, 'g.scm': query });
  const { data } = await call('smart_outline', { file_path: 'vault.sol' });
  expect(data.files[0].symbols).toMatchObject([
    { name: 'Paid', exported: false },
    { name: 'pay', exported: true },
  ]);
});

test('an outline lists what the query marks as imports, indexed or not', async () => {
  const files = { 'g.wasm': solidity, 'g.scm': '(import_directive) @imp', 'vault.sol': 'import "./a.sol";\n' };
  const { outline, call } = projectWith({ wasm: 'g.wasm', query: 'g.scm' }, files);
  expect(await outline()).toContain('imports: import "./a.sol"');
  await call('smart_index');
  expect(await outline()).toContain('imports: import "./a.sol"');
});
