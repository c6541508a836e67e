import { expect, test } from 'vitest';
import { analyseQuery } from './query.js';

test.each([
  ['tests for the cart', ['test']],
  ['is rounding tested', ['test']],
  ['how are tests scheduled on workers', []],
  ['how is the locale chosen', []],
  ['how do I sign a cookie', ['example', 'docs']],
])('"%s" asks for %j', (text, roles) => expect(analyseQuery(text).roles).toEqual(roles));

test.each([
  ['retries in the C# client', ['csharp']],
  ['retries in Go', ['go']],
  ['where do retries go', []],
  ['python', []],
])('"%s" names the languages %j', (text, languages) => expect(analyseQuery(text).languages).toEqual(languages));

test('what is spelled as code is surely a name', () => {
  const { names } = analyseQuery('why does Cart.total call `round` and tax() with max_rate on a Coupon');
  expect(names.filter(({ spelling }) => spelling === 'code')).toMatchObject([
    { name: 'total', qualifier: 'Cart' },
    { name: 'round' },
    { name: 'tax' },
    { name: 'max_rate' },
  ]);
});
