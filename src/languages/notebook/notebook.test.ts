import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openProject } from '../../testing/project.js';
import { cellsAsSource } from './cells.js';

const code = (source: string | string[], outputs: object[] = []) => ({ cell_type: 'code', outputs, source });
const notebook = (cells: object[], indent = 1) => JSON.stringify({ cells, metadata: {}, nbformat: 4 }, null, indent);
const PLOT = [
  'from rain import smooth_series\n',
  '%matplotlib inline\n',
  'def plot_rainfall(xs):\n',
  '    !ls "a"\n',
  '    return smooth_series(xs)',
];

test("cells are source, on the file's own lines, and outputs are left out", async () => {
  const { text } = openProject({
    'rain.py': 'def smooth_series(xs):\n    return xs\n',
    'study.ipynb': notebook([
      code(PLOT),
      { cell_type: 'markdown', source: ['def in_prose():'] },
      code(
        ['%%bash\n', 'if [ a ]; then b; fi'],
        [{ text: ['def printed_drizzle(): smooth_series(1)'], source: 'def inner(): pass' }],
      ),
    ]),
  });
  const outline = await text('smart_outline', { file_path: 'study.ipynb' });
  expect(outline).toContain('def plot_rainfall(xs)');
  expect(outline).not.toMatch(/in_prose|printed|inner|parsed/);
  expect(await text('smart_unfold', { symbol_name: 'plot_rainfall' })).toContain(
    '9| def plot_rainfall(xs):\n10|     !ls "a"',
  );
  expect(await text('smart_callers', { symbol_name: 'smooth_series' })).toContain(
    'study.ipynb:11 plot_rainfall| return smooth_series(xs)',
  );
  expect(await text('smart_callers', { symbol_name: 'smooth_series' })).not.toContain('printed');
  expect(await text('smart_search', { query: 'plot rainfall' })).toContain('plot_rainfall');
  expect(await text('smart_search', { query: 'drizzle' })).not.toContain('printed_drizzle');
});

test('a secret in a cell is masked by every reader', async () => {
  const { text } = openProject({
    'a.ipynb': notebook([
      code(['def connect():\n', '    password = "k9x-Zq81-tr0ub"\n', '    f({"api_key": "Zq81k9xtr0ub77"})']),
    ]),
    'main.tf':
      'resource "db" "connect" {\n  password = "k9x-Zq81-tr0ub"\n}\nvariable "db_password" {\n  type = string\n  default = "k9x-Zq81-tr0ub"\n}\n',
  });
  const replies = [
    await text('smart_unfold', { symbol_name: 'connect', file_path: 'a.ipynb' }),
    await text('smart_unfold', { symbol_name: 'db.connect' }),
    await text('smart_unfold', { symbol_name: 'var.db_password' }),
    await text('read_file', { path: 'a.ipynb' }),
    await text('grep_search', { query: 'password|api_key', is_regex: true }),
  ];
  for (const reply of replies) expect(reply).toMatch(/^(?![^]*Zq81)[^]*REDACTED/);
});

test('the code is the same however the notebook is laid out', () => {
  const line = fc.stringMatching(/^[a-z"\\{}[\]:é]{1,12}$/);
  const cells = fc.array(fc.array(line, { minLength: 1, maxLength: 4 }), { maxLength: 4 });
  const property = fc.property(cells, fc.boolean(), fc.constantFrom(0, 1), (all, isSplit, indent) => {
    const written = all.map((lines) => code(isSplit ? lines.join('\n').split(/(?<=\n)/) : lines.join('\n')));
    const source = cellsAsSource(notebook(written, indent));
    expect(source.split('\n').filter(Boolean)).toEqual(all.flat());
    expect(cellsAsSource(source)).toBe(source);
  });
  fc.assert(property, { seed: 20 });
});
