import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { bundledFile } from '../platform/package-info.js';
import { openProject } from '../testing/project.js';

test('a huge lexer runs without being optimised', () => {
  const { root, services } = openProject({
    'a.sh': 'greet() { echo "hello $1"; }\n'.repeat(3000),
    'a.kt': 'fun greet(name: String) { println(name) }\n'.repeat(3000),
    'a.swift': 'func greet(name: String) { print(name) }\n'.repeat(1000),
  });
  const output = execFileSync(
    process.execPath,
    ['--trace-wasm-compilation-times', bundledFile('code-research.js'), 'call', 'smart_index'],
    {
      cwd: root,
      env: { ...services.environment.variables, CODE_RESEARCH_SERVER: 'off' },
      encoding: 'utf8',
    },
  );
  const largest = (compiler: string) =>
    Math.max(
      ...[...output.matchAll(/using (\w+).*?bodysize (\d+)/g)]
        .filter(([, name]) => name === compiler)
        .map(([, , bytes]) => Number(bytes)),
    );
  expect(output).toContain('7000 symbols');
  expect(largest('Liftoff')).toBeGreaterThan(400_000);
  expect(largest('TurboFan')).toBeLessThan(100_000);
});
