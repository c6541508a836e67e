// The command line that runs some test files, by the manifest nearest to each.
import { posix } from 'node:path';
import { nameOf, parentPath, pathBelow } from '../../files/paths.js';
import { foldersUp } from '../../graph/model/project.js';
import { languageWithId } from '../../languages/all.js';
import type { FileRef } from '../../model/tree.js';
import type { Snapshot } from '../../model/snapshot.js';
import { groupBy, remembered } from '../../platform/collections.js';
import { joined } from '../../platform/wording.js';
import { type FoundManifest, manifestAt, manifestKindOf } from '../../manifests/all.js';

interface TestFile {
  path: string;
  /** Its test functions, for a runner that cannot be given a file. */
  functions: string[];
}

/** Paths start at the manifest's folder. Undefined if this manifest does not say how tests are run. */
type Runner = (tests: TestFile[], manifest: FoundManifest) => string[] | undefined;

/** With more, the whole package is as quick to run as the command is to read. */
const MAX_NAMED_FUNCTIONS = 6;
const JS_RUNNERS = { vitest: 'vitest run', jest: 'jest', mocha: 'mocha', ava: 'ava', tap: 'tap', jasmine: 'jasmine' };

/** A path that starts with a dash would be read as an option. */
function quoted(word: string): string {
  const safe = word.startsWith('-') ? `./${word}` : word;
  return /^[\w@+=:,./-]+$/.test(safe) ? safe : `'${safe.replaceAll("'", `'\\''`)}'`;
}

const words = (all: string[]): string => [...new Set(all)].map(quoted).join(' ');
const paths = (tests: TestFile[]): string => words(tests.map(({ path }) => path));
const stemOf = (path: string): string => posix.parse(path).name;
const classes = (tests: TestFile[]): string[] => tests.map(({ path }) => stemOf(path));
const testTask = ({ tasks }: FoundManifest): string | undefined =>
  tasks.find((task) => /\b(?:c?tests?|r?spec)\b/.test(task));
const modules = (tests: TestFile[], under: string): string =>
  words(tests.map(({ path }) => pathBelow(under, path).replace(/\.py$/, '').replaceAll('/', '.')));

const RUNNERS: Record<string, Runner> = {
  npm(tests, manifest) {
    const { tool, testScript = '', devDependencies = [], dependencies = [] } = manifest;
    // A script of one command also sets the variables and options that the tests need.
    const last = /^[^&|;]*\b(jest|vitest(?: run)?|bun test|node --test)(?: +-[\w-]+(?:=\S+)?)*$/.exec(testScript)?.[1];
    if (last)
      return [joined(' ', testTask(manifest), tool === 'npm' && '--', last === 'vitest' && '--run', paths(tests))];
    const installed = Object.entries(JS_RUNNERS).filter(([name]) =>
      [...devDependencies, ...dependencies].includes(name),
    );
    const runner = (installed.find(([name]) => testScript.includes(name)) ?? installed[0])?.[1];
    const exec = { pnpm: 'pnpm exec', yarn: 'yarn', bun: 'bunx' }[tool] ?? 'npx';
    return runner ? [`${exec} ${runner} ${paths(tests)}`] : undefined;
  },
  python(tests, { tool, tasks }) {
    const prefix = tool === 'pip' ? '' : `${tool} run `;
    const script = tasks.includes('pytest') ? undefined : tasks.find((task) => task.startsWith('python '));
    if (!script) return [`${prefix}pytest ${paths(tests)}`];
    return [`${prefix}${script} ${modules(tests, parentPath(script.split(' ')[1]!))}`];
  },
  go: (tests) =>
    [...groupBy(tests, ({ path }) => parentPath(path))].map(([folder, some]) => {
      const names = some.flatMap(({ functions }) => functions);
      const isNamed = some.every(({ functions }) => functions.length > 0) && names.length <= MAX_NAMED_FUNCTIONS;
      return joined(
        ' ',
        'go test',
        quoted(folder ? `./${folder}` : '.'),
        isNamed && `-run ${quoted(`^(${names.join('|')})$`)}`,
      );
    }),
  cargo: (tests) =>
    tests.map(({ path }) => {
      if (!path.startsWith('src/')) return joined(' ', 'cargo test', !path.startsWith('tests/') && '--all-targets');
      const module = path.replace(/^src\/|(?:\/?(?:mod|lib|main))?\.rs$/g, '').replaceAll('/', '::');
      return joined(' ', 'cargo test', module && quoted(`${module}::`));
    }),
  maven: (tests, manifest) => [`${testTask(manifest)} -Dtest=${quoted(classes(tests).join(','))}`],
  gradle: (tests, manifest) => [
    `${testTask(manifest)} ${classes(tests)
      .map((name) => `--tests ${quoted(name)}`)
      .join(' ')}`,
  ],
  sbt: (tests) => [`sbt ${quoted(`testOnly *${classes(tests).join(' *')}`)}`],
  dotnet: (tests) => [
    `dotnet test --filter ${quoted(
      classes(tests)
        .map((name) => `FullyQualifiedName~${name}`)
        .join('|'),
    )}`,
  ],
  swift: (tests) => [`swift test --filter ${quoted(classes(tests).join('|'))}`],
  gem: (tests) =>
    tests.every(({ path }) => path.endsWith('_spec.rb'))
      ? [`bundle exec rspec ${paths(tests)}`]
      : tests.map(({ path }) => `bundle exec ruby -Itest -Ilib ${quoted(path)}`),
  composer: (tests, { devDependencies }) =>
    tests.map(
      ({ path }) => `vendor/bin/${devDependencies?.includes('pestphp/pest') ? 'pest' : 'phpunit'} ${quoted(path)}`,
    ),
  mix: (tests) => [`mix test ${paths(tests)}`],
  pub: (tests, manifest) => [`${testTask(manifest)} ${paths(tests)}`],
};

/** Each is for a POSIX shell at the root. Where no runner can pick out a file, the command runs all of its package's tests. */
export function testCommands(files: FileRef[], index: Snapshot): string[] {
  const tests = files.map((file): TestFile => {
    const { symbols = [], language = '' } = index.facts(file) ?? {};
    const named = languageWithId(language)?.tests?.functionName;
    return {
      path: file.path,
      functions: symbols.flatMap(({ kind, name }) => (kind === 'function' && named?.test(name) ? name : [])),
    };
  });
  const read = new Map<string, FoundManifest[]>();
  const manifestsIn = (folder: string): FoundManifest[] =>
    remembered(read, folder, () =>
      index.listing.entries(folder, 1).flatMap(({ path }) => {
        const file = manifestKindOf(path) && index.file(path);
        return (file && manifestAt(path, index.text(file), { files: index.home.files(), rootName: '' })) ?? [];
      }),
    );
  const commandsOf = (some: TestFile[], manifest: FoundManifest): string[] | undefined =>
    RUNNERS[manifest.kind.ecosystem]?.(
      some.map((test) => ({ ...test, path: pathBelow(manifest.folder, test.path) })),
      manifest,
    );
  const manifestOf = (test: TestFile): FoundManifest | undefined => {
    const language = index.file(test.path)?.language ?? '';
    const around = foldersUp(parentPath(test.path))
      .flatMap(manifestsIn)
      .filter(({ kind }) => kind.languages.includes(language));
    return around.find((manifest) => commandsOf([test], manifest)) ?? around.find(testTask);
  };
  const commands = [...groupBy(tests, manifestOf)].flatMap(([manifest, some]) => {
    if (!manifest) return some.every(({ path }) => nameOf(path).endsWith('.py')) ? `pytest ${paths(some)}` : [];
    const own = commandsOf(some, manifest) ?? [testTask(manifest)!];
    return own.map((command) => (manifest.folder ? `(cd ${quoted(manifest.folder)} && ${command})` : command));
  });
  return [...new Set(commands)];
}
