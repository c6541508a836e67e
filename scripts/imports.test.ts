// ESLint keeps imports running down the layers. This keeps them from running in circles within one.
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

const SOURCE = fileURLToPath(new URL('../src/', import.meta.url));
const IMPORT = /^(?:import|export) (type )?[^;=]*?from '(\.[^']*)\.js'|\bimport\('(\.[^']*)\.js'\)/gm;

const imports = readdirSync(SOURCE, { recursive: true, encoding: 'utf8' })
  .map((path) => path.replaceAll('\\', '/'))
  .filter((path) => /(?<!\.test)\.tsx?$/.test(path))
  .flatMap((path) =>
    [...readFileSync(SOURCE + path, 'utf8').matchAll(IMPORT)].map(([, type, eager, lazy]) => ({
      from: path.replace(/\.tsx?$/, ''),
      to: posix.join(posix.dirname(path), eager ?? lazy),
      isTypeOnly: type !== undefined,
    })),
  );

/** One cycle for each import that closes one, as `a > b > a`. */
function cyclesIn(edges: { from: string; to: string }[]) {
  const done = new Set<string>();
  const visit = (node: string, trail: string[]): string[] => {
    if (trail.includes(node)) return [[...trail.slice(trail.indexOf(node)), node].join(' > ')];
    if (done.has(node)) return [];
    done.add(node);
    return edges.filter(({ from }) => from === node).flatMap(({ to }) => visit(to, [...trail, node]));
  };
  return [...new Set(edges.flatMap(({ from }) => visit(from, [])))];
}

test('a cycle is found in the real imports once one of them is turned round', () => {
  expect(cyclesIn([...imports, { from: 'platform/errors', to: 'platform/user-config' }])).toContainEqual(
    expect.stringContaining('platform/errors > platform/user-config'),
  );
});

test('no module loads itself through others', () => {
  expect(cyclesIn(imports.filter(({ isTypeOnly }) => !isTypeOnly))).toEqual([]);
});

test('no two folders of src depend on each other, even for types', () => {
  const between = imports.map(({ from, to }) => ({ from: from.split('/')[0], to: to.split('/')[0] }));
  expect(cyclesIn(between.filter(({ from, to }) => from !== to))).toEqual([]);
});
