import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkCitations, LinesRead } from './citations.js';

function linesRead(files: Record<string, number[]>) {
  const read = new LinesRead();
  for (const [identifier, lines] of Object.entries(files)) {
    const [source = '', path = ''] = identifier.split('::');
    read.add(lines.map((line) => ({ source, path, line, offset: 0 })));
  }
  return read;
}

const read = linesRead({
  'app::src/cart.ts': [3, 4, 5, 9],
  'app::web/(shop)/[id]/my page.tsx': [1],
  'app::src/größe.py': [2],
  'app::configure': [7],
  'npm:@acme/lib@1.0.0::src/cart.ts': [40],
});
const check = (text: string) =>
  checkCitations(text, read).citations.map((each) => `${each.path} ${each.startLine}-${each.endLine} ${each.status}`);

test.each([
  'src/cart.ts:3-5',
  '`src/cart.ts:3–5`.',
  '**./src/cart.ts**:3-5',
  '(cart.ts:L3-L5)',
  'src\\cart.ts:3-5',
  '[the cart](src/cart.ts#L3-L5)',
  'app/src/cart.ts:3-5',
  'app::src/cart.ts:3-5',
  'app::src/cart.ts::Cart.total:3-5',
  '`src/cart.ts` (lines 3-5)',
  'src/cart.ts, lines 3 to 5',
  'Lines 3-5 of `src/cart.ts`.',
  'src/cart.ts:3-5, 20 times, and again src/cart.ts:3-5',
])('%s is a citation', (text) => {
  expect(check(text)).toEqual(['src/cart.ts 3-5 verified']);
  expect(checkCitations(text, read).answer).toBe(text);
});

test.each([
  ['web/(shop)/[id]/my page.tsx:1', 'web/(shop)/[id]/my page.tsx 1-1 verified'],
  ['src/größe.py:2:14', 'src/größe.py 2-2 verified'],
  ['configure:7', 'configure 7-7 verified'],
  ['npm:@acme/lib@1.0.0::src/cart.ts:40', 'src/cart.ts 40-40 verified'],
  ['app::src/cart.ts:40', 'src/cart.ts 40-40 lines_not_read'],
  ['other::src/cart.ts:3', 'src/cart.ts 3-3 file_not_read'],
  ['src/cart.ts:3-9', 'src/cart.ts 3-9 partly_read'],
  ['src/cart.ts:5-3', 'src/cart.ts 5-3 lines_not_read'],
  ['src/cart.ts:1-999999999', 'src/cart.ts 1-999999999 partly_read'],
  ['src/cart.tsx:3', 'src/cart.tsx 3-3 file_not_read'],
  ['lib/src/cart.ts:3', 'lib/src/cart.ts 3-3 file_not_read'],
  ['art.ts:3', 'art.ts 3-3 file_not_read'],
  ['Makefile:3', 'Makefile 3-3 file_not_read'],
])('%s is checked as %s', (text, expected) => {
  expect(check(`See ${text}.`)).toEqual([expected]);
});

test('times, ratios, hosts and ports are no citations', () => {
  expect(check('At 10:30, 3:1, localhost:80, 127.0.0.1:80, example.com:443, https://a.b/c.js:3, node:20.')).toEqual([]);
});

test('a mark follows its citation, and tells of the worst range in a list', () => {
  expect(checkCitations('`src/cart.ts:3,7` and line 2 of tax.ts, but src/cart.ts:9.', read).answer).toBe(
    '`src/cart.ts:3,7` [unverified: these lines were not read] and line 2 of tax.ts [unverified: this file was not read], but src/cart.ts:9.',
  );
});

test('a range is verified just when each of its lines was read, and only marks are added', () => {
  const line = fc.integer({ min: 1, max: 8 });
  const property = fc.property(fc.array(line), line, fc.nat(3), fc.string(), (lines, first, more, prose) => {
    const text = `${prose} a/b.c:${first}-${first + more}`;
    const { answer, citations } = checkCitations(text, linesRead({ 'app::a/b.c': lines }));
    const isRead = Array.from({ length: more + 1 }, (_, at) => first + at).every((each) => lines.includes(each));
    expect([citations.at(-1)!.status === 'verified', !answer.endsWith(']')]).toEqual([isRead, isRead]);
    expect(answer.replace(/ \[unverified: [^\]]+\]/g, '')).toBe(text);
  });
  fc.assert(property, { seed: 9 });
});
