import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openProject } from '../../testing/project.js';

const cyclesOf = async ({ call }: ReturnType<typeof openProject>, file_path: string) =>
  (await call('smart_related_files', { file_path })).data.cycles.map(
    ({ kind, files }: any) => `${kind} ${files.map(({ path }: any) => path.replace(/.*\/|\.\w+$/g, '')).join(' ')}`,
  );

test('cycles come shortest first, and those that a type or a late import closes are told apart', async () => {
  const project = openProject({
    'src/a.ts':
      ['b', 'c', 'typed', 'elided', 'late', 'leaf', 'sub'].map((name) => `import './${name}';`).join('\n') +
      '\nexport class A {}',
    'src/b.ts': "import './far/d';",
    'src/far/d.ts': "export * from '../a';",
    'src/c.ts': "import { A } from './a';\nnew A();",
    'src/sub.ts': "import { A } from './a';\nexport class Sub extends A {}",
    'src/typed.ts': "import type { A } from './a';",
    'src/elided.ts': "import { A } from './a';\nexport let a: A;",
    'src/late.ts': "export const load = import('./a');",
    'src/leaf.ts': '',
  });
  expect(await cyclesOf(project, 'src/c.ts')).toEqual(['runtime c a']);
  expect(await cyclesOf(project, 'src/sub.ts')).toEqual(['runtime sub a']);
  expect(await cyclesOf(project, 'src/typed.ts')).toEqual(['type-only typed a']);
  expect(await cyclesOf(project, 'src/elided.ts')).toEqual(['type-only elided a']);
  expect(await cyclesOf(project, 'src/late.ts')).toEqual(['deferred late a']);
  expect(await cyclesOf(project, 'src/leaf.ts')).toEqual([]);
  expect((await cyclesOf(project, 'src/a.ts')).slice(0, 3)).toEqual(['runtime a c', 'runtime a sub', 'runtime a b d']);
  expect(await project.text('smart_related_files', { file_path: 'src/b.ts' })).toContain(
    'Import cycles:\n  src/b.ts:1 -> src/far/d.ts:1 -> src/a.ts:1 -> b.ts',
  );
  const { data } = await project.call('get_repository_ontology');
  expect(data.totals.cycles).toEqual({ runtime: 3, deferred: 1, 'type-only': 2 });
  expect(await project.text('get_repository_ontology')).toContain(
    'Import cycles (3 runtime, 1 deferred, 2 type-only), shortest first:\n  src/a.ts:2 -> ./c.ts:1 -> a.ts',
  );
});

test("Python's guarded and local imports close no runtime cycle, nor does importing a sibling through its package", async () => {
  const project = openProject({
    'shop/__init__.py': 'from . import cart',
    'shop/cart.py': 'from . import tax, typed, late\nclass Cart: ...',
    'shop/tax.py': 'from shop.cart import Cart\ndef rate(cart: Cart): ...',
    'shop/typed.py': 'import typing\nif typing.TYPE_CHECKING:\n    from .cart import Cart',
    'shop/late.py': 'def load():\n    from .cart import Cart',
  });
  expect(await cyclesOf(project, 'shop/cart.py')).toEqual([
    'runtime cart tax',
    'deferred cart late',
    'type-only cart typed',
  ]);
  expect(await cyclesOf(project, 'shop/__init__.py')).toEqual([]);
});

test('the first cycle through a file is a real one, and none is shorter', async () => {
  const project = openProject({});
  const graphs = fc.array(fc.uniqueArray(fc.nat(5), { maxLength: 2 }), { minLength: 6, maxLength: 6 });
  await fc.assert(
    fc.asyncProperty(graphs, async (all) => {
      const imports = all.map((some, at) => some.filter((each) => each !== at));
      project.write(
        Object.fromEntries(imports.map((some, at) => [`m${at}.py`, some.map((each) => `import m${each}\n`).join('')])),
      );
      let [ends, shortest] = [imports[0], 1];
      for (; shortest <= 6 && !ends.includes(0); shortest++) ends = ends.flatMap((each) => imports[each]);
      const [first] = await cyclesOf(project, 'm0.py');
      const steps: number[] = first?.match(/\d/g).map(Number) ?? [];
      expect(steps.length).toBe(shortest > 6 ? 0 : shortest);
      steps.forEach((from, at) => expect(imports[from]).toContain(steps[at + 1] ?? 0));
    }),
    { seed: 21, numRuns: 20 },
  );
});
