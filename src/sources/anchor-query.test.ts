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
