import { expect, test } from 'vitest';
import { openProject } from '../../testing/project.js';

const files = {
  'links.py': 'def parse_url(text):\n    return text\n',
  'tests/test_address.py': 'def test_url():\n    url = "parse a url"\n    assert url\n',
};
const testsOf = async (tree: Record<string, string>) =>
  (await openProject(tree).call('impact', { symbol_name: 'parse_url' })).data.tests.map(({ path }: any) => path);

test('a test that only shares words with a symbol is listed only when none is certain to reach it', async () => {
  const reaching = {
    'clone.py': 'from links import parse_url\n\ndef clone(text):\n    return parse_url(text)\n',
    't/test_clone.py': 'from clone import clone\n\ndef test_clone():\n    assert clone("a")\n',
  };
  expect(await testsOf(files)).toEqual(['tests/test_address.py']);
  expect(await testsOf({ ...files, ...reaching })).toEqual(['t/test_clone.py']);
});
