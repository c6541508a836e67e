import { expect, test } from 'vitest';
import { roleOfFile, roleOfPath } from './roles.js';

test.each([
  ['src/main/java/com/example/test/Cart.java', 'source'],
  ['src/test/java/com/example/CartTest.java', 'test'],
  ['examples/shop/src/main/kotlin/Cart.kt', 'example'],
  ['tests-integration/run.rs', 'test'],
  ['fuzz/targets/parse.rs', 'test'],
  ['web/cart.cy.ts', 'test'],
  ['contests/rank.py', 'source'],
])('%s is %s', (path, role) => expect(roleOfPath(path)).toBe(role));

test("a Python package's test subpackage is a library, but for its tests", () => {
  const exists = (path: string) => ['web/__init__.py', 'web/test/__init__.py'].includes(path);
  expect(roleOfPath('web/test/client.py', exists)).toBe('source');
  expect(roleOfPath('web/test/test_client.py', exists)).toBe('test');
});

test.each([
  ['src/static/scripts/chart-4.0.0.slim.js', 'function draw() {}', 'vendored'],
  ['public/tables.js', '/*! Tables 2.1 */', 'vendored'],
  ['public/admin.js', 'function draw() {}', 'source'],
  ['lib/router.js', '/*!\n * router\n */', 'source'],
])('the served script %s is judged by its name and banner', (path, text, role) => {
  expect(roleOfFile(path, text)).toBe(role);
});
