import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SearchQuery } from './search-query.js';

const hostile = fc.string({
  unit: fc.constantFrom('"', '\\', ' ', '\n', ':', '-', '(', ')', 'OR', 'NOT', 'repo:a/b', 'é'),
});

test("a caller's text adds no qualifier and no operator", () => {
  const property = fc.property(hostile, hostile, hostile, (term, text, value) => {
    const query = new SearchQuery().terms([term]).text(text).values({ label: value }).toString();
    const unquoted = query
      .replace(/"[^"\\]*"/g, 'q')
      .split(' ')
      .filter(Boolean);
    expect(unquoted.filter((part) => part.includes(':'))).toHaveLength(value ? 1 : 0);
    for (const part of unquoted) expect(part).toMatch(/^(label:[\w-]+|(?!(OR|NOT)$)[\wé][\wé-]*)$/);
  });
  fc.assert(property, { seed: 8, numRuns: 500 });
});

test.each(['5', '>=5', '1..9', '*..2024-01-31', '> 2024-01-31T10:00:00+01:00'])('%s is a range', (range) => {
  expect(new SearchQuery().ranges({ stars: range }).toString()).toBe(`stars:${range.replace(' ', '')}`);
});

test.each(['5 user:evil', 'many', '>', '1..'])('%s is not', (range) => {
  expect(() => new SearchQuery().ranges({ stars: range })).toThrow(/^stars: .* is not a range/);
});
