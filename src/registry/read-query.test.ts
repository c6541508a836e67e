// Calls as models really make them.
import { expect, test } from 'vitest';
import { openProject } from '../testing/project.js';
import { serveProject } from '../testing/server.js';

const FILES = {
  'tax.py': 'def rate():\n    return 2\n\n\ndef total():\n    return rate()\n',
  'notes.txt': Array.from({ length: 100 }, (_, at) => `note ${at + 1}\n`).join(''),
  'odd:3': 'a whole file\n',
};

test.each([
  [{ startLine: 40, endLine: 42 }, 40, 42],
  [{ 'start-line': '40', end_line: 42 }, 40, 42],
  [{ offset: 40, limit: 3 }, 40, 42],
  [{ offset: 0, limit: 3 }, 1, 3],
  [{ limit: 3 }, 1, 3],
  [{ start_line: 98, end_line: -1 }, 98, 100],
  [{ view_range: [98, -1] }, 98, 100],
  [{ lines: '40-42' }, 40, 42],
  [{ path: 'notes.txt:40-42' }, 40, 42],
  [{ path: 'notes.txt#L40-L42' }, 40, 42],
  [{ path: 'app::notes.txt:40-42' }, 40, 42],
  [{ path: 'notes.txt:40:7' }, 20, 60],
  [{ path: '`notes.txt`', start: 40, end: 42 }, 40, 42],
  [{ path: undefined, file_path: 'notes.txt', from_line: 40, to_line: 42 }, 40, 42],
])('both readers take %j for lines %i to %i', async (query, startLine, endLine) => {
  const { call } = openProject(FILES);
  for (const tool of ['read_file', 'localGetFileContent']) {
    expect(await call(tool, { path: 'notes.txt', ...query })).toMatchObject({
      data: { startLine, endLine },
      hints: [],
    });
  }
});

test('a file whose name only looks like a place is read whole', async () => {
  expect(await openProject(FILES).text('read_file', { path: 'odd:3' })).toContain('a whole file');
});

test.each([
  ['impact', { function: 'rate' }, /total/],
  ['smart_callers', { symbolName: '`rate`', limit: 5 }, /total/],
  ['smart_unfold', { filePath: 'tax.py:6' }, /def total/],
  ['smart_outline', { filename: 'tax.py' }, /def rate/],
  ['grep_search', { pattern: 'RATE(', ignore_case: true, glob: '*.py' }, /return rate\(\)/],
  ['grep_search', { search: 'RA.E', is_regex: true, caseSensitive: false }, /return rate\(\)/],
])('%s takes the plain meaning of %j', async (tool, query, shown) => {
  const text = await openProject(FILES).text(tool, query);
  expect(text).toMatch(shown);
  expect(text).not.toContain('Ignored');
});

test.each([
  ['impact', { target: 'rate' }, 'target'],
  ['read_file', { path: 'notes.txt', tail_lines: 5 }, 'tail_lines'],
  ['grep_search', { query: 'rate', whole_word: true }, 'whole_word'],
  ['smart_callers', { symbol_name: 'rate', dept: 3 }, 'dept'],
])('%s refuses %j, which would change its answer', async (tool, query, field) => {
  const text = await openProject(FILES).text(tool, query);
  expect(text).toMatch(new RegExp(`^Error: ${tool} cannot take "${field}"\\. Its fields are .{10,200}$`));
});

test.each([
  ['read_file', { path: 'tax.py', explanation: 'to see the rate' }],
  ['read_file', { path: 'tax.py', only_code: false }],
  ['localGetFileContent', { path: 'tax.py', file_kind: 'python' }],
])('%s answers %j, with a hint', async (tool, query) => {
  expect(await openProject(FILES).text(tool, query)).toMatch(/def rate[^]*hint: Ignored/);
});

test('queries may be sent as JSON text', async () => {
  const queries = JSON.stringify([{ path: 'tax.py' }]);
  const { json } = await (await serveProject(FILES)).call('localGetFileContent', { queries });
  expect(json.data.content).toBe(FILES['tax.py']);
});
