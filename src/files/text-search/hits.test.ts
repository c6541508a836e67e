import { expect, test } from 'vitest';
import { openProject } from '../../testing/project.js';

test('matches in a file whose lines end in CR alone are shown at their lines', async () => {
  const { call } = openProject({ 'a.py': 'def load():\r    pass\r\rload(load)\r', 'b.log': 'load 1%\rload 2%\nend\n' });
  const { data, hints } = await call('localSearchCode', { pattern: 'load' });
  expect(data.files.map(({ matches }: any) => matches.map(({ line, value }: any) => `${line} ${value}`))).toEqual([
    ['1 def load():', '4 load(load)'],
    ['1 load 1%\rload 2%'],
  ]);
  expect(hints).toEqual([expect.stringContaining('a.py ends its lines in CR alone')]);
});
