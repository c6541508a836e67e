import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, type TestContext } from 'vitest';
import { openForServers, requireServer } from '../../testing/language-servers.js';
import type { Files } from '../../testing/project.js';

/** `rate` is defined on line 2 of `library` and called on line 3 of each user; `decoy` has a namesake. */
interface Sample {
  engine: string;
  command?: string;
  library: string;
  users: [string, string];
  /** Every reference, where that is more than the definition and the two calls. */
  references?: string[];
  files: Files;
  /** A third user, with the files that take it in. */
  added: Files;
  /** A name from the standard library, used on line 3 of the first user. */
  standard: string;
}

const samples: Sample[] = [
  {
    engine: 'TypeScript',
    library: 'lib.ts',
    users: ['one.ts', 'two.js'],
    references: ['lib.ts:2', 'one.ts:1', 'one.ts:3', 'two.js:1', 'two.js:3'],
    files: {
      'tsconfig.json': '{}',
      'lib.ts': '// Prices.\nexport function rate(): number { return 1; }\n',
      'one.ts': "import { rate } from './lib';\n\nexport function one() { return parseInt('1') + rate(); }\n",
      'two.js': "import { rate } from './lib';\n\nexport function two() { return rate(); }\n",
      'decoy.ts': 'export function rate() {}\nrate();\n',
    },
    added: { 'deep/three.ts': "import * as lib from '../lib';\n\nlib.rate();\n" },
    standard: 'parseInt',
  },
  {
    engine: 'pyright',
    library: 'src/shop/lib.py',
    users: ['src/shop/one.py', 'tests/two.py'],
    files: {
      'pyproject.toml': '[tool.pyright]\ninclude = ["src"]\n',
      'src/shop/__init__.py': '',
      'src/shop/lib.py': '# Prices.\ndef rate() -> int: return 1\n',
      'src/shop/one.py': 'from . import lib\n\ndef one(): return divmod(lib.rate(), 2)\n',
      'tests/two.py': 'from shop import lib\n\ndef two(): return lib.rate()\n',
      'src/shop/decoy.py': 'def rate(): pass\nrate()\n',
    },
    added: { 'three.py': 'from shop import lib\n\nlib.rate()\n' },
    standard: 'divmod',
  },
  {
    engine: 'gopls',
    command: 'gopls',
    library: 'lib.go',
    users: ['one.go', 'two.go'],
    files: {
      'go.mod': 'module shop\n\ngo 1.21\n',
      'lib.go': 'package shop\nfunc rate() int { return 1 }\n',
      'one.go': 'package shop\nimport "math/bits"\nfunc one() int { return bits.Len(1) + rate() }\n',
      'two.go': 'package shop\n\nfunc two() int { return rate() }\n',
      'decoy/decoy.go': 'package decoy\nfunc rate() { rate() }\n',
    },
    added: { 'three.go': 'package shop\n\nvar three = rate()\n' },
    standard: 'Len',
  },
  {
    engine: 'clangd',
    command: 'clangd',
    library: 'lib.h',
    users: ['one.c', 'two.c'],
    files: {
      'lib.h': '// Prices.\nint rate(void);\n',
      'one.c': '#include <string.h>\n#include "lib.h"\nint one(void) { return strlen("") + rate(); }\n',
      'two.c': '#include "lib.h"\n\nint two(void) { return rate(); }\n',
      'decoy.c': 'static int rate(void) { return rate(); }\n',
    },
    added: { 'three.c': '#include "lib.h"\n\nint three(void) { return rate(); }\n' },
    standard: 'strlen',
  },
  {
    engine: 'rust-analyzer',
    command: 'rust-analyzer',
    library: 'src/prices.rs',
    users: ['src/one.rs', 'src/two.rs'],
    files: {
      'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
      'Cargo.lock': 'version = 3\n\n[[package]]\nname = "shop"\nversion = "0.1.0"\n',
      'src/lib.rs': 'mod decoy;\nmod one;\nmod prices;\nmod three;\nmod two;\n',
      'src/prices.rs': '// Prices.\npub fn rate() -> i32 { 1 }\n',
      'src/one.rs': 'use crate::prices;\n\npub fn one() { drop(prices::rate()) }\n',
      'src/two.rs': 'use crate::prices;\n\npub fn two() -> i32 { prices::rate() }\n',
      'src/decoy.rs': 'fn rate() { rate() }\n',
    },
    added: { 'src/three.rs': 'use crate::prices;\n\npub fn three() -> i32 { prices::rate() }\n' },
    standard: 'drop',
  },
];

describe.each(samples)('$engine', { timeout: 240_000 }, ({ engine, command, library, users, ...sample }) => {
  const references = (sample.references ?? [`${library}:2`, ...users.map((user) => `${user}:3`)]).toSorted();
  const atDefinition = { uri: library, symbolName: 'rate', lineHint: 2 };
  const atUse = { uri: users[0], symbolName: 'rate', lineHint: 3 };

  function open(context: TestContext) {
    if (command) requireServer(context, command);
    const project = openForServers(sample.files);
    if (command) project.trust();
    return project;
  }

  test('the first answer is whole, every question is answered, and the project is left untouched', async (context) => {
    const project = open(context);
    const before = readdirSync(project.root, { recursive: true });
    expect(await project.places('lspFindReferences', atDefinition)).toEqual(references);
    expect(await project.places('lspFindReferences', { ...atUse, includeDeclaration: false })).toEqual(
      references.filter((place) => place !== `${library}:2`),
    );
    expect(await project.places('lspGotoDefinition', atUse)).toEqual([`${library}:2`]);

    const { data: callers } = await project.call('lspCallHierarchy', { ...atDefinition, direction: 'incoming' });
    expect([callers.engine, callers.incomingCalls.map(({ from }: any) => from.name)]).toEqual([engine, ['one', 'two']]);
    const { data: hover } = await project.call('lspHover', atUse);
    expect(hover).toMatchObject({ engine, contents: expect.stringMatching(/rate\(/), definition: { path: library } });

    const { data: standard } = await project.call('lspGotoDefinition', { ...atUse, symbolName: sample.standard });
    expect(standard.locations[0].uri).not.toContain(project.root);
    expect(standard.locations[0].content).toMatch(new RegExp(`^>.*\\b${sample.standard}\\b`, 'm'));
    expect(readdirSync(project.root, { recursive: true })).toEqual(before);
  });

  test('edits, new files and deletions made outside are seen at once', async (context) => {
    const project = open(context);
    await project.places('lspGotoDefinition', atUse);
    const [first, ...rest] = (sample.files[library] as string).split('\n');
    project.write({ [library]: [first, ...Array(38).fill(''), ...rest].join('\n') });
    expect(await project.places('lspGotoDefinition', atUse)).toEqual([`${library}:40`]);

    project.write(sample.added);
    rmSync(join(project.root, users[1]));
    const now = references.filter((place) => !place.startsWith(users[1]) && !place.startsWith(library));
    expect(await project.places('lspFindReferences', atUse)).toEqual(
      [...now, `${library}:40`, `${Object.keys(sample.added)[0]}:3`].toSorted(),
    );
  });
});
