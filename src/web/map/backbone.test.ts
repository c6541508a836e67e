import fc from 'fast-check';
import { expect, test } from 'vitest';
import { backboneOf } from './backbone.js';

const linksOf = (pairs: string[]) => pairs.map(([from, to]) => ({ from: from!, to: to! }));

test('a cycle loses its lightest link, and a short cut gives way to the longer way', () => {
  expect(backboneOf(linksOf(['ac', 'ab', 'bc', 'ca']))).toEqual(linksOf(['ab', 'bc']));
});

test('every module that has a link keeps one', () => {
  const pair = fc.shuffledSubarray([...'abcdefg'], { minLength: 2, maxLength: 2 }).map((ends) => ends.join(''));
  const modulesIn = (links: { from: string; to: string }[]) => new Set(links.flatMap(({ from, to }) => [from, to]));
  fc.assert(
    fc.property(fc.uniqueArray(pair, { maxLength: 40, size: 'max' }), (pairs) => {
      expect(modulesIn(backboneOf(linksOf(pairs)))).toEqual(modulesIn(linksOf(pairs)));
    }),
    { seed: 1 },
  );
});
