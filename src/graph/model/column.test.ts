import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Column } from './column.js';

test('a column finds the same rows before and after it is indexed', () => {
  const small = fc.nat(5);
  fc.assert(
    fc.property(fc.array(fc.tuple(small, small)), fc.array(small, { minLength: 40 }), (rows, asked) => {
      const column = new Column(rows.flat(), 2, 1);
      for (const value of asked)
        expect(column.rowsWith(value)).toEqual(rows.flatMap(([, field], row) => (field === value ? row : [])));
      expect(column.rowsWith()).toEqual([...rows.keys()]);
    }),
    { seed: 1 },
  );
});
