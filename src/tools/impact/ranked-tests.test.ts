import { expect, test } from 'vitest';
import { openProject } from '../../testing/project.js';

const files = {
  'links.py': 'def parse_url(text):\n    return text\n',
  'tests/test_address.py': 'def test_url():\n    url = "parse a url"\n    assert url\n',
};
const testsOf = async (tree: Record<string, string>) =>
  (await openProject(tree).call('impact', { symbol_name: 'parse_url' })).data.tests.map(({ path }: any) => path);

test('a Ginkgo file is a test, though it declares no function', async () => {
  const project = openProject({
    'go.mod': 'module app\n',
    'link.go': 'package app\n\nfunc ParseLink() {}\n',
    'link_test.go': 'package app\n\nvar _ = Describe("links", func() {\n\tIt("parses", func() { ParseLink() })\n})\n',
  });
  const { tests, testCommands } = (await project.call('impact', { symbol_name: 'ParseLink' })).data;
  expect([tests[0].path, testCommands]).toEqual(['link_test.go', ['go test .']]);
});

test("a list of calls does not warn of a minified library that has the method's name", async () => {
  const project = openProject({
    'queue.py': 'def push(job):\n    pass\n\ndef run():\n    push(1)\n',
    'web/chart.min.js': 'a.push(1);'.repeat(30_000),
  });
  expect(await project.text('impact', { symbol_name: 'push' })).not.toContain('chart.min.js');
});

test('a test that only shares words with a symbol is listed only when none is certain to reach it', async () => {
  const reaching = {
    'clone.py': 'from links import parse_url\n\ndef clone(text):\n    return parse_url(text)\n',
    't/test_clone.py': 'from clone import clone\n\ndef test_clone():\n    assert clone("a")\n',
  };
  expect(await testsOf(files)).toEqual(['tests/test_address.py']);
  expect(await testsOf({ ...files, ...reaching })).toEqual(['t/test_clone.py']);
});
