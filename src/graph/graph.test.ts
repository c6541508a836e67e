import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { callersIn, checkCalls, graphIn } from '../testing/check-calls.js';
import { openProject } from '../testing/project.js';
import type { Graph } from './graph.js';

const place = ({ path, line }: { path: string; line: number }) => `${path}:${line}`;
const names = (definitions: { qualifiedName: string }[]) => definitions.map(({ qualifiedName }) => qualifiedName);

/** Every edge of the graph, asked for in the given direction, and listed in one order. */
async function edgesOf(graph: Graph, isReversed = false) {
  const files = graph.project.loadAll(graph.index.files());
  const definitions = files.flatMap((file) => graph.definitionsIn(file));
  const edges = [];
  for (const each of isReversed ? definitions.toReversed() : definitions) {
    const { calls, possible } = await callersIn(graph, each);
    const links = [calls, possible, graph.hierarchy.subtypes(each), graph.hierarchy.overrides(each)];
    edges.push(`${place(each)} ${each.name} ${links.map((list) => list.map(place)).join(' | ')}`);
  }
  return [
    ...edges.sort(),
    ...files.map((file) => `${file.path} ${graph.imports.importers(file).map(({ path }) => path)}`),
  ];
}

/** The versions that each file can have. They rename, move and re-export what the other files use. */
const VERSIONS: Record<string, string[]> = {
  'tsconfig.json': [
    '{"compilerOptions":{"paths":{"@lib":["./a.ts"]}}}',
    '{"compilerOptions":{"paths":{"@lib":["./b.ts"]}}}',
  ],
  'a.ts': [
    'export class Job { run() {} }\nexport function make() { return new Job(); }',
    '// moved\nexport class Job { stop() {}\n run() {} }\nexport const make = () => new Job();',
    'export * from "./b";',
  ],
  'b.ts': [
    'import { Job } from "./a";\nexport class Nightly extends Job { run() { super.run(); } }\nexport const make = () => new Nightly();',
    'export class Job { run() {} }\nexport { make } from "./a";',
  ],
  'main.ts': [
    'import { make } from "@lib";\nmake().run();',
    'import * as lib from "./b";\nnew lib.Job().run();\nlib.make().run();',
  ],
  'pkg/__init__.py': ['from .job import *', 'from .job import Job as Task'],
  'pkg/job.py': [
    'class Job:\n  def run(self): pass',
    'class Job:\n  def __init__(self):\n    self.next = Job()\n  def run(self):\n    self.next = self.next.run()\n    return self',
  ],
  'main.py': ['import pkg\npkg.Job().run()', 'from pkg import Task\nTask().next.run().run()'],
  'go.mod': ['module app', 'module other'],
  'job/job.go': [
    'package job\ntype Job struct{}\nfunc New() Job { return Job{} }',
    'package job\ntype Job interface{ Run() }\nvar New func() Job',
  ],
  'job/run.go': ['package job\nfunc (Job) Run() {}', 'package job\ntype Other struct{}\nfunc (Other) Run() {}'],
  'main.go': ['package main\nimport "app/job"\nfunc main() { job.New().Run() }'],
};

test(
  'any sequence of edits gives the graph of a fresh index, whatever is asked first',
  { timeout: 120_000 },
  async () => {
    const files = Object.fromEntries(Object.entries(VERSIONS).map(([path, [first]]) => [path, first]));
    const edited = openProject(files);
    const edit = fc.record({ path: fc.constantFrom(...Object.keys(VERSIONS)), version: fc.nat(3) });
    await fc.assert(
      fc.asyncProperty(fc.array(edit, { minLength: 3, maxLength: 10 }), async (edits) => {
        for (const { path, version } of edits) {
          await edgesOf(await graphIn(edited));
          if (version === 3) {
            delete files[path];
            rmSync(join(edited.root, path), { force: true });
          } else {
            files[path] = VERSIONS[path][version % VERSIONS[path].length];
            edited.write({ [path]: files[path] });
          }
        }
        const fresh = openProject(files);
        expect(await edgesOf(await graphIn(edited))).toEqual(await edgesOf(await graphIn(fresh), true));
        await fresh.services.close();
      }),
      { seed: 5, numRuns: 12 },
    );
  },
);

test('the hierarchy is known in both directions, across files and aliases', async () => {
  const { graph } = await checkCalls(`
    // file: base.py
    class Field:
        def clean(self): pass
    // file: text.py
    from base import Field as Base
    class Text(Base): pass
    class Slug(Text):
        def clean(self): pass
    class Unrelated:
        def clean(self): pass
  `);
  const [[field], [slug], [clean], [override]] = ['Field', 'Slug', 'Field.clean', 'Slug.clean'].map((name) =>
    graph.definitions(name),
  );
  expect(names(graph.hierarchy.descendants(field))).toEqual(['Text', 'Slug']);
  expect(names(graph.hierarchy.ancestors(slug))).toEqual(['Text', 'Field']);
  expect(graph.hierarchy.overrides(clean)).toEqual([override]);
  expect(graph.hierarchy.overridden(override)).toEqual([clean]);
});

test('a position gives the definition that its name declares, imports or uses', async () => {
  const { graph } = await checkCalls(`
    // file: a.ts
    export class Cart { total = 0 }
    // file: b.ts
    import { Cart as Basket } from './a';
    const sum = (cart: Basket) => ['😀', cart.total];
  `);
  const at = (path: string, line: number, column: number) => names(graph.definitionsAt(path, line, column));
  expect([at('a.ts', 1, 13), at('b.ts', 1, 9), at('b.ts', 1, 17), at('b.ts', 2, 19)]).toEqual([
    ['Cart'],
    ['Cart'],
    ['Cart'],
    ['Cart'],
  ]);
  expect(at('b.ts', 2, 42)).toEqual(['Cart.total']);
  expect(at('b.ts', 2, 37)).toEqual([]);
});

test('definitions that depend on themselves, and very deep code, get an answer', () =>
  checkCalls(`
    // file: loop.ts
    export * from './loop';
    class A extends B {}
    class B extends A {}
    type Grow<T> = Grow<[T]>['next'];
    const x = y, y = x;
    function again<T>(value: T) { return again([value]); }
    export function use(a: A, grow: Grow<A>) {
      a./*call:?*/run(); x./*call:?*/run(); grow./*call:?*/run(); again(a)./*call:?*/run();
    }
    // file: deep.ts
    export function /*def:start*/start(): any {}
    ${'[\n'.repeat(5000)}${']\n'.repeat(5000)};
    x${'\n.next()'.repeat(5000)};
    /*call:start*/start();
  `));
