import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { openIndexedProject } from '../../testing/indexed-project.js';
import { candidateFiles } from './candidate-files.js';

vi.mock('./candidate-files.js', { spy: true });

const WORDS = ['total', 'Total', 'subtotal', 'tax_rate', 'café', `ghp_${'zq7x'.repeat(9)}`];
const PATTERNS = [
  ...WORDS,
  'tax_\\w+',
  'total|rate',
  'zq7x',
  'REDACTED',
  'total\\s+tax_',
  'absent',
  'absent[z-a]',
  'total(',
];
const PATHS = [
  'a.py',
  'b.ts',
  'src/c.py',
  'src/.d.py',
  '.hidden/e.py',
  'gen/f.py',
  'x.lock',
  'node_modules/g.js',
  '.env',
];
const SWITCHES = [
  'fixedString',
  'caseInsensitive',
  'wholeWord',
  'multiline',
  'hidden',
  'filesOnly',
  'count',
  'noUnicode',
];

const content = fc
  .tuple(
    fc
      .array(fc.constantFrom(...WORDS, ' ', '\n', '\r\n'), { maxLength: 8 })
      .map((parts) => `def f():\n  ${parts.join('')}\n`),
    fc.constantFrom<(text: string) => string | Buffer>(
      (text) => text,
      (text) => text,
      (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
      (text) => Buffer.from(text, 'latin1'),
      (text) => `${text}\0`,
      (text) => `${text}${'#\n'.repeat(40_000)}\0`,
      (text) => text.padEnd(20_000),
    ),
  )
  .map(([text, save]) => save(text));

const query = fc.record(
  {
    pattern: fc.constantFrom(...PATTERNS),
    switches: fc.subarray(SWITCHES, { maxLength: 2 }),
    path: fc.constantFrom('.', 'src', '.hidden', 'gen'),
    include: fc.constantFrom(['*.py'], ['src/**'], ['!*.ts']),
    excludeDir: fc.constant(['src']),
  },
  { requiredKeys: ['pattern', 'switches'] },
);

test('a text search gives the same reply with the index as without it, straight after any write', async () => {
  const files = fc.sample(content, { seed: 4, numRuns: PATHS.length }).map((text, count) => [PATHS[count], text]);
  const { index, write, text } = openIndexedProject({ '.gitignore': 'gen', ...Object.fromEntries(files) });
  await (await index()).home.signatures.load();
  const narrow = vi.mocked(candidateFiles);
  const results: (string[] | undefined)[] = [];
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...PATHS), content, query, async (path, saved, { switches, ...rest }) => {
      write({ [path]: saved });
      const input = { ...rest, ...Object.fromEntries(switches.map((name) => [name, true])) };
      const narrowed = await text('localSearchCode', input);
      narrow.mockReturnValue(undefined);
      const plain = await text('localSearchCode', input);
      results.push(...narrow.mock.results.map(({ value }) => value));
      narrow.mockReset();
      expect(narrowed).toBe(plain);
    }),
    { seed: 4, numRuns: 150, endOnFailure: true },
  );
  expect(results.filter((files) => files?.length).length).toBeGreaterThan(20);
});

test('searching a project starts its index, which then narrows, also after a restart', async () => {
  const { call, restart } = openIndexedProject({ 'a.py': 'class Cart:\n  def total(self): pass\n', 'b.py': '' });
  async function candidates() {
    await call('localSearchCode', { pattern: 'total' });
    return vi.mocked(candidateFiles).mock.results.at(-1)!.value;
  }
  expect(await candidates()).toBeUndefined();
  expect((await call('smart_index_status')).data.status).toBe('none');
  await expect.poll(candidates, { timeout: 50_000 }).toEqual(['a.py']);
  await restart();
  await expect.poll(candidates, { timeout: 50_000 }).toEqual(['a.py']);
});

test('a hit is named by the symbol that holds it now, with or without an index', async () => {
  const { text, index, write } = openIndexedProject({ 'a.py': 'class Cart:\n  def total(self):\n    return 41\n' });
  const reply = () => text('localSearchCode', { pattern: '41' });
  expect(await reply()).toContain('in Cart.total');
  await index();
  expect(await reply()).toContain('in Cart.total');
  write({ 'a.py': 'class Cart:\n  def count(self):\n    return 41\n' });
  expect(await reply()).toContain('in Cart.count');
});
