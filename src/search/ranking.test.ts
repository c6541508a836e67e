// The shipped weights, on this project's own source: a function's comment is taken out, and asked as a question.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openProject } from '../testing/project.js';
import { FILE_FEATURES } from './features/file-features.js';
import { namesIn } from './features/groups.js';
import { UNIT_FEATURES } from './features/unit-features.js';
import { WEIGHTS } from './weights.js';

const SOURCE = join(import.meta.dirname, '..');
const DOCUMENTED = /^\/\*\* (.{50,}) \*\/\n(?=export (?:async )?function (\w+))/gm;

test('the weights are those of the features, no more and no fewer', () => {
  const weighed = (inputs: object) => [...new Set(Object.keys(inputs).map((name) => name.split('/')[0]))];
  expect(weighed(WEIGHTS.file.inputs).sort()).toEqual(namesIn(FILE_FEATURES).sort());
  expect(weighed(WEIGHTS.topic.inputs).sort()).toEqual(namesIn(FILE_FEATURES).sort());
  expect(weighed(WEIGHTS.unit.inputs).sort()).toEqual(namesIn(UNIT_FEATURES).sort());
});

test('a function is found by what its comment said, and confidence tells the right answers', async () => {
  const paths = ['platform', 'files', 'registry', 'sources'].flatMap((folder) =>
    readdirSync(join(SOURCE, folder), { recursive: true, encoding: 'utf8' })
      .filter((path) => path.endsWith('.ts'))
      .map((path) => `${folder}/${path.replaceAll('\\', '/')}`),
  );
  const texts = paths.sort().map((path) => [path, readFileSync(join(SOURCE, path), 'utf8')] as const);
  const all = texts.flatMap(([path, text]) =>
    [...text.matchAll(DOCUMENTED)].map(([, question, name]) => ({ path, question, name })),
  );
  const [cases] = fc.sample(fc.shuffledSubarray(all, { minLength: 60, maxLength: 60 }), { seed: 1, numRuns: 1 });
  const project = openProject(Object.fromEntries(texts.map(([path, text]) => [path, text.replace(DOCUMENTED, '')])));

  const answers = [];
  for (const { path, question, name } of cases!) {
    const { data } = await project.call('explore', { question });
    const places = [...data.spans.map((span: any) => ({ ...span, ...span.of })), ...data.leads];
    const files = [...new Set(places.map((place) => place.path))];
    const names = [...new Set(places.map((place) => `${place.path} ${place.name}`))];
    answers.push({
      confidence: data.confidence ?? 0,
      isFirst: files[0] === path,
      isAmongFiles: files.slice(0, 5).includes(path),
      isAmongFunctions: names.slice(0, 10).includes(`${path} ${name}`),
    });
  }
  answers.sort((a, b) => b.confidence - a.confidence);
  const shareOf = (some: any[], field: string) => some.filter((each) => each[field]).length / some.length;
  // The source changes, so each floor lies well below what the weights reach, and far above chance.
  expect(shareOf(answers, 'isFirst')).toBeGreaterThan(0.25);
  expect(shareOf(answers, 'isAmongFiles')).toBeGreaterThan(0.45);
  expect(shareOf(answers, 'isAmongFunctions')).toBeGreaterThan(0.3);
  expect(shareOf(answers.slice(0, 20), 'isFirst')).toBeGreaterThan(shareOf(answers.slice(-20), 'isFirst') + 0.15);
});
