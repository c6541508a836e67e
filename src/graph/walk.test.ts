import { expect, test } from 'vitest';
import { Pace } from '../platform/pace.js';
import { graphIn } from '../testing/check-calls.js';
import { openProject } from '../testing/project.js';
import type { Direction, EdgeKind, SymbolRef } from './edge.js';
import { trailOf, walk } from './walk.js';

const FILES = {
  'job.ts': [
    'export class Job {',
    '  constructor() { prepare(); }',
    '  run() {}',
    '}',
    'export class Nightly extends Job { run() {} }',
    'function prepare() { again(); }',
    'function again() { prepare(); }',
  ].join('\n'),
  'main.ts': "import { Job } from './job';\nexport function start(job: Job) { new Job(); job.run(); }\nstart(null!);",
  'main.test.ts': "import { start } from './main';\ntest('starts', () => {\n  start(null!);\n});",
  'notes.md': '# Jobs\ntext\n## Nightly\nmore',
};

async function open() {
  const graph = await graphIn(openProject(FILES));
  const name = (symbol: SymbolRef) => graph.symbols.nameOf(symbol) ?? symbol.path;
  const one = (symbol: string) => (symbol in FILES ? graph.symbols.at(symbol) : graph.definitions(symbol)[0]);
  const edges = async (symbol: string, direction: Direction, ...kinds: EdgeKind[]) =>
    (await graph.edgesOf(one(symbol), direction, kinds, new Pace())).map(
      ({ kind, from, to, certainty }) => `${name(from)} ${kind}${certainty === 'certain' ? '' : '?'} ${name(to)}`,
    );
  return { graph, name, one, edges };
}

test('every kind of edge reads the same from both ends', async () => {
  const { edges } = await open();
  expect(await edges('start', 'in', 'call')).toEqual(['starts call start', 'main.ts call start']);
  expect(await edges('main.ts', 'out', 'call', 'import')).toEqual(['main.ts call start', 'main.ts import job.ts']);
  expect(await edges('job.ts', 'in', 'import')).toEqual(['main.ts import job.ts']);
  expect(await edges('start', 'out', 'call', 'reference')).toEqual([
    'start call Job',
    'start call Job.run',
    'start call? Nightly.run',
    'start reference Job',
  ]);
  expect(await edges('Nightly.run', 'in', 'call', 'holds')).toEqual([
    'start call? Nightly.run',
    'Nightly holds Nightly.run',
  ]);
  expect(await edges('Job', 'in', 'extends', 'import')).toEqual(['main.ts import Job', 'Nightly extends Job']);
  expect(await edges('Nightly', 'out', 'extends')).toEqual(['Nightly extends Job']);
  expect(await edges('Job.run', 'in', 'overrides')).toEqual(['Nightly.run overrides Job.run']);
});

test('each symbol of an outline is one symbol of the graph, with or without a call graph', async () => {
  const { graph, name, one } = await open();
  for (const path of Object.keys(FILES)) {
    const indexes = [...graph.symbols.outline(path).keys()];
    expect(indexes.map((index) => graph.symbols.at(path, index).index)).toEqual(indexes);
  }
  expect(graph.symbols.around('job.ts', 3)).toBe(one('Job.run'));
  expect(name(graph.symbols.around('notes.md', 4))).toBe('Nightly');
});

test('a walk reads each symbol once, goes through constructors, and says what it left', async () => {
  const { graph, name, one } = await open();
  const options = { direction: 'out', kinds: ['call'], maxDepth: 9 } as const;
  const { visits, unread } = await walk(graph, [one('start')], options);
  expect(visits.map(({ symbol, depth }) => `${depth} ${name(symbol)}`)).toEqual([
    '0 start',
    '1 Job.constructor',
    '1 Job.run',
    '2 prepare',
    '3 again',
  ]);
  expect(unread).toEqual([]);
  expect(trailOf(visits.at(-1)!).map(({ to }) => name(to))).toEqual(['Job', 'prepare', 'again']);
  const left = async (limits: object) =>
    (await walk(graph, [one('start')], { ...options, ...limits })).unread.map(({ symbol }) => name(symbol));
  expect(await left({ maxDepth: 2 })).toEqual(['prepare']);
  expect(await left({ maxVisits: 1 })).toEqual(['Job.run', 'prepare']);
});

test('a walk stops when its caller goes away', async () => {
  const { graph, one } = await open();
  const signal = AbortSignal.abort(new Error('gone'));
  const edgesOf = async (_: unknown, pace: Pace) => pace.rest().then(() => []);
  await expect(
    walk(graph, [one('start')], { direction: 'in', kinds: [], maxDepth: 2, signal, edgesOf }),
  ).rejects.toThrow('gone');
});
