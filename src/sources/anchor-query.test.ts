import { expect, test } from 'vitest';
import { openProject, temporaryFolder } from '../testing/project.js';
import { roots } from './roots.js';

test("a hint about another root does not lead to the first root's file of that name", async () => {
  const project = openProject({ 'lib/tax.py': 'def rate():\n    return 1\n' });
  const other = temporaryFolder({ 'lib/tax.py': 'def rate():\n    return 2\n' });
  project.services.get(roots).serve(other);
  const { hints } = await project.call('smart_unfold', { file_path: `${other}/lib/tax.py`, symbol_name: 'rates' });
  const [, tool, query] = /: (\w+) (\{.*\})$/.exec(hints.at(-1)!)!;
  expect(await project.text(tool!, JSON.parse(query!))).toContain('return 2');
});

test('a hint with no path of its own stays in the root that was asked about', async () => {
  const project = openProject({ 'a.py': 'x = 1\n' });
  const other = temporaryFolder({ 'b.py': 'y = 2\n' });
  project.services.get(roots).serve(other);
  const { hints } = await project.call('smart_callers', { symbol_name: 'zebra', file_path: `${other}/b.py` });
  expect(hints.at(-1)).toContain(JSON.stringify(other));
});
