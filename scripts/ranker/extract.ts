// Asks each case of its checkout, and stores the candidates' features, from which `fit.ts` works in seconds.
//   tsx scripts/ranker/extract.ts <work> [pattern of the sets' names]
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { serialize } from 'node:v8';
import { analyseQuery } from '../../src/search/query.js';
import { search } from '../../src/search/search.js';
import { openEngines } from '../bench/search/engine.js';
import { type Kind, readCaseSets } from './cases.js';
import { describedIn } from './described-cases.js';
import { type Example, exampleOf } from './examples.js';
import { absentFrom, lookupsIn, newcomerQuestions } from './made-cases.js';

const [work = '', pattern] = process.argv.slice(2);
mkdirSync(join(work, 'examples'), { recursive: true });
for (const set of readCaseSets(work, pattern)) {
  const { name, repository, folder, cases } = set;
  const engines = openEngines(join(work, 'homes', name));
  const opened = await engines.open(folder);
  const lacks = (kind: Kind): boolean => !cases.some((each) => each.kind === kind);
  if (lacks('lookup') && lacks('absent'))
    cases.push(...lookupsIn(opened.index, name), ...absentFrom(opened.index, name));
  if (lacks('newcomer')) cases.push(...newcomerQuestions(opened.index, name));
  if (lacks('described') && name.startsWith('commits')) cases.push(...describedIn(opened.index, folder, name));
  writeFileSync(join(work, 'cases', `${name}.json`), JSON.stringify(set));
  const { index, context } = await engines.open(folder);
  const examples: Example[] = [];
  const before = process.cpuUsage();
  for (const asked of cases) {
    const query = analyseQuery(asked.question, { isTask: asked.kind !== 'search' && asked.kind !== 'described' });
    const { findings } = await search(index, query, { limit: 1 }, context);
    examples.push(exampleOf(asked, repository, findings));
  }
  console.log(
    `${name}: ${cases.length} cases, ${Math.round(process.cpuUsage(before).user / 1000 / cases.length)} ms each`,
  );
  writeFileSync(join(work, 'examples', name), serialize(examples));
  await engines.close();
}
