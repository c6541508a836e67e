import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { dispatch, type Reply } from '../registry/dispatch.js';
import { callIn } from '../testing/hints.js';
import { openProject, temporaryFolder } from '../testing/project.js';
import { findTool } from '../tools/catalog.js';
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

describe('from a subfolder that has a file of the same relative name', () => {
  function openInSubfolder() {
    const { root, services } = openProject({
      'tax.py': 'def rate():\n    return "top"\n',
      'web/tax.py': 'def fee():\n    return "web"\n',
      '.git/HEAD': '',
    });
    const caller = { isOwner: true, folder: join(root, 'web') };
    const ask = (tool: string, query: object) => dispatch(findTool(tool)!, query, { services, caller, form: 'text' });
    return { root, ask, follow: async ({ hints }: Reply) => (await ask(...callIn(hints.at(-1)))).text };
  }

  test("a hint about the root's file opens the root's", async () => {
    const { root, ask, follow } = openInSubfolder();
    expect(
      await follow(await ask('smart_unfold', { file_path: join(root, 'tax.py'), symbol_name: 'rates' })),
    ).toContain('"top"');
  });

  test("the caller's own path means the subfolder's, in the reply and in its hint, and the other is named", async () => {
    const { root, ask, follow } = openInSubfolder();
    const reply = await ask('smart_unfold', { file_path: 'tax.py', symbol_name: 'fees' });
    expect(reply.text).toContain(`For the one at the project's top, give ${join(root, 'tax.py')}.`);
    expect(await follow(reply)).toContain('"web"');
  });
});
