import { expect, test } from 'vitest';
import { allTools, findTool } from '../tools/catalog.js';
import { inputSchemaOf } from './input-schema.js';
import { readQuery } from './read-query.js';

test('no schema holds a keyword that llama.cpp cannot make a grammar of', () => {
  const schemas = JSON.stringify(allTools.map(inputSchemaOf));
  expect(schemas).toContain('"minimum":');
  expect(schemas.match(/"(pattern":"|allOf|maxLength|maxItems)/g)).toBeNull();
});

test('a lone identifier is not split at the commas of its parameters', () => {
  const identifier = 'app::Cache.java::Cache.put(int, String)';
  const { input } = readQuery(findTool('fetch_artifacts')!, { identifiers: identifier }, expect.fail);
  expect(input.identifiers).toEqual([identifier]);
});
