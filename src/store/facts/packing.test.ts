import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Extractor } from '../../languages/extractor.js';
import { packOutline, packUses, unpackOutline, unpackUses } from './packing.js';

const roundTrip = (uses: any) =>
  Object.fromEntries(
    Object.entries(unpackUses(packUses(uses))).map(([key, value]) => [
      key,
      value instanceof Int32Array ? [...value] : value,
    ]),
  );

test.each([1, 1500])('the facts of %i classes come back as they were', async (count) => {
  const source = `/** Sums. */\n@tag\nexport class Cart {\n  add(a: 1): void;\n  add(a) { this.é(a); }\n}\n`.repeat(
    count,
  );
  const { uses, ...outline } = (await new Extractor().extract('a.ts', source)).facts;
  expect(unpackOutline(packOutline(outline))).toEqual(outline);
  expect(roundTrip(uses)).toEqual(uses);
});

test('any 32-bit integers come back as they were', () => {
  const list = fc.array(fc.integer(), { size: 'medium' });
  const lists = fc.record({ expressions: list, lists: list, declarations: list, sites: list });
  fc.assert(
    fc.property(lists, (integers) => {
      const uses = { language: 'go', names: [], ...integers };
      expect(roundTrip(uses)).toEqual(uses);
    }),
    { seed: 4 },
  );
});
