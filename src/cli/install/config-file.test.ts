import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { temporaryFolder } from '../../testing/project.js';
import { editEntry } from './config-file.js';
import { jsoncFormat } from './jsonc-format.js';
import { tomlFormat } from './toml-format.js';

const PATH: [string, string] = ['servers', 'code-research'];
const FIELDS = { command: 'C:\\Program Files\\nodejs\\node.exe', args: ['a "b"', 'mcp'] };

function configFile(name: string, content: string | Uint8Array) {
  const file = join(temporaryFolder({ [name]: content }), name);
  return {
    file,
    read: () => readFileSync(file, 'utf8'),
    set: (fields: Record<string, unknown> = FIELDS) => editEntry(file, PATH, () => fields),
    remove: () => editEntry(file, PATH, () => undefined),
  };
}

describe.each([
  ['mcp.json', 'comments', '// top\n{\n  "servers": {\n    // mine\n    "a": {} // why\n  } /* end */\n}\n'],
  ['mcp.json', 'tabs, CRLF and a BOM', '\uFEFF{\r\n\t"theme": "dark"\r\n}\r\n'],
  ['mcp.json', 'trailing commas', '{\n  "servers": {\n    "a": {},\n  },\n}'],
  ['mcp.json', 'all on one line', '// mine\n{ "theme": "dark", }\n'],
  ['mcp.json', 'an empty object', '{}\n'],
  ['mcp.json', 'a number past 2^53', '{\n  "id": 12345678901234567891\n}'],
  ['config.toml', 'comments', '# top\nmodel = "x" # why\n\n[servers.a]\ncommand = "a"\n# last\n'],
  ['config.toml', 'CRLF and a BOM', '\uFEFFmodel = "x"\r\nbig = 9007199254740993\r\nday = 2024-01-02\r\n'],
  ['config.toml', 'our header inside a string', 'note = """\n[servers.code-research]\ncommand = "no"\n"""\n'],
  ['config.toml', 'nothing', ''],
])('%s with %s', (name, _what, original) => {
  test('takes the entry once, and is the same byte for byte when it is removed', () => {
    const config = configFile(name, original);
    expect([config.set(), config.set()]).toEqual([true, false]);
    const format = name.endsWith('.toml') ? tomlFormat : jsoncFormat;
    expect((format.parse(config.read().replace('\uFEFF', '')) as any).servers['code-research']).toEqual(FIELDS);
    if (original.includes('\r\n')) expect(config.read()).not.toMatch(/[^\r]\n/);
    expect([config.remove(), config.remove()]).toEqual([true, false]);
    expect(config.read()).toBe(original);
  });
});

test("a second install keeps the user's fields and comments inside the entry", () => {
  const toml = configFile(
    'c.toml',
    '[servers."code-research"]\n# mine\ncommand = "old"\nargs = [\n  "x",\n]\nenv.A = "1"\n',
  );
  toml.set({ command: 'new', args: [] });
  expect(toml.read()).toBe('[servers."code-research"]\n# mine\ncommand = "new"\nargs = []\nenv.A = "1"\n');

  const json = configFile('c.json', '{"servers": {"code-research": {"command": "old", /* mine */ "env": {}}}}');
  json.set({ command: 'new' });
  expect(json.read()).toBe('{"servers": {"code-research": {"command": "new", /* mine */ "env": {}}}}');
});

test('removal takes sub-tables, and leaves the comments of the next entry', () => {
  const toml = configFile(
    'c.toml',
    '[servers.code-research]\na = 1\n\n[servers.code-research.env]\nB = "2"\n# for b\n[servers.b]\n',
  );
  toml.remove();
  expect(toml.read()).toBe('# for b\n[servers.b]\n');

  const json = configFile('c.json', '{"servers": {\n  "code-research": {},\n  // for b\n  "b": {}\n}}');
  json.remove();
  expect(json.read()).toBe('{"servers": {\n  // for b\n  "b": {}\n}}');
});

test.each([
  ['c.json', '{\n  "servers": {,\n}', /at line 2/],
  ['c.json', '[]', /JSON object/],
  ['c.json', '{"servers": []}', /"servers" is not an object/],
  ['c.json', Buffer.from('\uFEFF{}', 'utf16le'), /utf-8/],
  ['c.toml', 'model = ', /Invalid TOML.* at line 1/],
  ['c.toml', 'servers = { a = { command = "a" } }\n', /cannot be edited safely/],
])('%s that cannot be edited is left untouched, with the cause (%#)', (name, content, cause) => {
  const config = configFile(name, content);
  expect(() => config.set()).toThrow(cause);
  expect(() => config.set()).toThrow(`Left ${config.file} untouched`);
  expect(readFileSync(config.file)).toEqual(Buffer.from(content));
});

test.skipIf(process.platform === 'win32')('a linked file stays a link, and keeps its permissions', () => {
  const { file, read } = configFile('dotfiles.json', '{}');
  chmodSync(file, 0o640);
  symlinkSync(file, `${file}.link`);
  editEntry(`${file}.link`, PATH, () => FIELDS);
  expect(lstatSync(`${file}.link`).isSymbolicLink()).toBe(true);
  expect(statSync(file).mode & 0o777).toBe(0o640);
  expect(read()).toContain('code-research');
});

test('any indented JSON settings gain the entry and lose it again unchanged', () => {
  const settings = fc.dictionary(fc.stringMatching(/^[a-r]{1,6}$/), fc.jsonValue({ maxDepth: 2 }), { minKeys: 1 });
  const property = fc.property(
    settings,
    fc.option(settings),
    fc.constantFrom('\t', '  ', '    '),
    (rest, servers, indent) => {
      const text = JSON.stringify({ ...(servers && { servers }), ...rest }, null, indent);
      const edited = jsoncFormat.setFields(text, PATH, FIELDS);
      expect(JSON.parse(edited).servers['code-research']).toEqual(FIELDS);
      expect(jsoncFormat.removeEntry(edited, PATH)).toBe(text);
    },
  );
  fc.assert(property, { seed: 3, numRuns: 60 });
});
