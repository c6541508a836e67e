import { spawnSync } from 'node:child_process';
import { rgPath } from '@vscode/ripgrep';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { contextOf, openIndexedProject } from '../../testing/indexed-project.js';
import type { Files } from '../../testing/project.js';
import { listings } from '../../files/listing/listings.js';
import { candidateFiles } from './candidate-files.js';

async function openNarrowing(files: Files) {
  const project = openIndexedProject(files);
  await (await project.index()).home.signatures.load();
  async function candidates(pattern: string, isRegex = true) {
    const listing = await project.services.get(listings).current(project.root, '');
    return candidateFiles(listing, '', { pattern, isRegex }, contextOf(project.services));
  }
  return { ...project, candidates };
}

test.each<[string, string[]]>([
  ['retryDelay', ['a.txt']],
  ['\\bRETRY\\w+\\(', ['a.txt']],
  ['(?i)(retry|backoff)_?limit', ['b.txt']],
  ['retry|backoff', ['a.txt', 'b.txt']],
  ['(missing)?backoff', ['b.txt']],
  ['absent', []],
  ['retry|a', ['a.txt', 'b.txt']],
  ['(?x) ret ry', ['a.txt', 'b.txt']],
  ['\\x72etry', ['a.txt', 'b.txt']],
  ['retry(', ['a.txt', 'b.txt']],
  ['订单', ['a.txt', 'b.txt']],
])('the candidates for %s', async (pattern, expected) => {
  const { candidates } = await openNarrowing({ 'a.txt': 'retryDelay()', 'b.txt': 'backoff_limit', 'c.bin': '\0retry' });
  expect(await candidates(pattern)).toEqual(expected);
});

test('a file written this instant is a candidate before the index has it', async () => {
  const { candidates, write } = await openNarrowing({ 'a.txt': 'needle', 'b.txt': 'straw' });
  write({ 'a.txt': 'straw', 'b.txt': 'needle', 'c.bin': '\0needle', 'd.txt': 'needle' });
  expect(await candidates('needle')).toEqual(['b.txt', 'd.txt']);
});

test('a candidate with a late NUL, which ripgrep treats differently by name, ends narrowing', async () => {
  const { candidates } = await openNarrowing({ 'a.txt': 'straw', 'late.log': `needle${'\n'.repeat(70_000)}\0` });
  expect([await candidates('needle'), await candidates('straw')]).toEqual([undefined, ['a.txt']]);
});

test('no file in which ripgrep matches is left out', async () => {
  const words = ['task', 'TASKS', 'ta\u017f\u212as', 'desk_1', 'café', 'cafeteria', 'tas', 'k', 's', '1'];
  const text = fc
    .array(fc.constantFrom(...words, ' ', '\n', '.', '('), { minLength: 2, maxLength: 6 })
    .map((parts) => parts.join(''));
  const encodings = [
    (text: string) => text,
    (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le'),
    (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
    (text: string) => Buffer.from(text, 'latin1'),
  ];
  const files = fc
    .sample(text, { seed: 4, numRuns: 200 })
    .map((text, count) => [`${count}.txt`, encodings[count % 4]!(text)]);
  const { root, candidates } = await openNarrowing(Object.fromEntries(files));

  const { regex } = fc.letrec<{ regex: string; atom: string }>((tie) => ({
    atom: fc.oneof(
      { maxDepth: 2 },
      { weight: 4, arbitrary: fc.constantFrom(...words) },
      fc.constantFrom(
        '.',
        '\\b',
        '\\w',
        '\\.',
        '\\(',
        '[a-t]',
        '[^task]',
        '[]task]',
        '[[:alpha:]]',
        '(?i)',
        '\\x73',
        '\\pL',
        '^',
      ),
      fc
        .tuple(fc.constantFrom('(', '(?:', '(?i:', '(?!', '(?x: '), tie('regex'))
        .map(([open, inner]) => `${open}${inner})`),
    ),
    regex: fc
      .array(
        fc.tuple(
          tie('atom'),
          fc.constantFrom('', '', '', '', '', '?', '*', '+', '+?', '{0}', '{1,2}', '{,2}', '|task'),
        ),
        { minLength: 1, maxLength: 3 },
      )
      .map((parts) => parts.flat().join('')),
  }));
  let narrowed = 0;
  await fc.assert(
    fc.asyncProperty(regex, fc.subarray(['-i', '-F', '-P', '-U'], { maxLength: 2 }), async (pattern, flags) => {
      const found = await candidates(pattern, !flags.includes('-F'));
      if (!found) return;
      narrowed++;
      const { stdout } = spawnSync(rgPath, ['--no-config', '-l', ...flags, '-e', pattern, '.'], {
        cwd: root,
        encoding: 'utf8',
      });
      expect(found).toEqual(expect.arrayContaining(stdout.match(/\d+\.txt/g) ?? []));
    }),
    { seed: 4, numRuns: 400 },
  );
  expect(narrowed).toBeGreaterThan(100);
});
