import { expect, test } from 'vitest';
import { allTools } from '../tools/catalog.js';
import { inputSchemaOf } from './input-schema.js';

test('no schema holds a keyword that llama.cpp cannot make a grammar of', () => {
  const schemas = JSON.stringify(allTools.map(inputSchemaOf));
  expect(schemas).toContain('"minimum":');
  expect(schemas.match(/"(pattern":"|allOf|maxLength|maxItems)/g)).toBeNull();
});
