// How a repository is built and tested, and what it takes from outside.
import type { Graph } from '../../graph/graph.js';
import { foldersUp } from '../../graph/model/project.js';

import { childPath, isUnder, nameOf, parentPath } from '../../files/paths.js';
import { type Census, linesIn, type Subject } from './census.js';
import type { Links } from './links.js';
import { byPrecedence, type FoundManifest, manifestAt, manifestKindOf } from '../../manifests/all.js';
import type { Package } from './packages.js';
import type { RepositoryMap } from './repository-map.js';
import { roleWithin } from './roles.js';
import { spread, Tally } from './tally.js';

const MAX_BUILDS = 50;
const SAMPLED_TESTS = 120;
const MAX_TEST_FOLDERS = 3;
/** A framework or a folder with fewer of the sampled tests is not how the project is tested. */
const MIN_SHARE = 0.03;

/** By an import specifier, or a development dependency. */
const FRAMEWORKS = Object.entries({
  vitest: /^vitest\b/,
  jest: /^@jest\/|^jest$/,
  'node:test': /^node:test$/,
  mocha: /^mocha$/,
  ava: /^ava$/,
  playwright: /^@playwright\/test$/,
  pytest: /^pytest\b/,
  unittest: /^unittest$/,
  'django.test': /^django\.test\b/,
  'go test': /^testing$/,
  testify: /stretchr\/testify/,
  ginkgo: /onsi\/ginkgo/,
  JUnit: /^(?:org\.)?junit\b/,
  TestNG: /^org\.testng/,
  'kotlin.test': /^kotlin\.test/,
  ScalaTest: /^org\.scalatest/,
  xUnit: /^Xunit\b/,
  NUnit: /^NUnit\b/,
  MSTest: /^Microsoft\.VisualStudio\.TestTools/,
  RSpec: /rspec|spec_helper/,
  minitest: /^minitest/,
  PHPUnit: /^PHPUnit\b/,
  XCTest: /^XCTest$/,
  GoogleTest: /\bg(?:test|mock)\.h/,
  Catch2: /\bcatch2?[./]/,
  ExUnit: /^ExUnit\b/,
  tasty: /^Test\.Tasty/,
  hspec: /^Test\.Hspec/,
  'package:test': /^package:(?:flutter_)?test\//,
});

/** For a folder inside a project, the manifests of the nearest folder above that has any. */
function manifestsAbove({ index, under, rootName }: Subject): FoundManifest[] {
  const above = foldersUp(under).slice(1);
  const paths = index
    .files()
    .flatMap(({ path }) => (above.includes(parentPath(path)) && manifestKindOf(path) ? [path] : []));
  const found = paths
    .flatMap((path) => manifestAt(path, index.text(index.file(path)!), { files: index.files(), rootName }) ?? [])
    .sort(byPrecedence);
  return found.filter(({ folder }) => folder === found.at(-1)!.folder);
}

/** The outermost manifest of each ecosystem speaks for those inside it. Those that build the most come first. */
export function buildsOf(census: Census, subject: Subject): RepositoryMap['build'] {
  const outermost: FoundManifest[] = [];
  const manifests = census.manifests.length > 0 ? census.manifests : manifestsAbove(subject);
  for (const manifest of manifests) {
    const covers = ({ kind, folder, tasks }: FoundManifest): boolean =>
      kind.ecosystem === manifest.kind.ecosystem &&
      isUnder(manifest.folder, folder) &&
      (tasks.length > 0 || kind.ecosystem === 'make');
    if (!outermost.some(covers)) outermost.push(manifest);
  }
  const linesBuiltBy = ({ kind, folder }: FoundManifest): number => {
    const below = census.sources.filter(({ path }) => isUnder(path, folder));
    // Make and Bazel may build anything, or only wrap a language's own tool, which says more.
    if (kind.languages.length === 0) return linesIn(below) / 2;
    return linesIn(below.filter(({ language }) => kind.languages.includes(language)));
  };
  const scores = new Tally<FoundManifest>();
  for (const manifest of outermost.filter(({ tasks }) => tasks.length > 0).slice(0, MAX_BUILDS))
    scores.add(manifest, linesBuiltBy(manifest));
  return scores
    .ranked()
    .filter((manifest) => scores.of(manifest) > 0 || manifest.folder === subject.under)
    .map(({ tool, path, tasks }) => ({ tool, path, commands: tasks }));
}

const frameworksAmong = (names: string[]): string[] =>
  FRAMEWORKS.flatMap(([framework, pattern]) => (names.some((name) => pattern.test(name)) ? [framework] : []));

async function frameworksOf({ tests, manifests }: Census, { project }: Graph, { pace }: Subject): Promise<string[]> {
  const sample = spread(tests, SAMPLED_TESTS);
  const users = new Tally<string>();
  for (const indexed of sample) {
    if (pace.isDue) await pace.rest();
    const file = project.load(indexed);
    const specifiers = file ? file.specifiers() : [];
    // A C# project imports its framework once, for all its files.
    if (file?.mentions('FactAttribute')) specifiers.push('Xunit');
    for (const name of frameworksAmong(specifiers)) users.add(name);
  }
  const imported = users.ranked().filter((name) => users.of(name) >= MIN_SHARE * sample.length);
  // Some frameworks put their functions in scope with no import.
  return imported.length > 0
    ? imported
    : frameworksAmong(manifests.flatMap(({ devDependencies = [] }) => devDependencies));
}

/** The outermost folder of tests around a file, or `*.test.ts` for one that lies beside the code. */
function placeOfTest(path: string, { under, index }: Subject): string {
  const folders = foldersUp(parentPath(path)).filter((folder) => folder.length > under.length);
  const folder = folders.findLast((each) => roleWithin(under, childPath(each, 'code'), index) === 'test');
  return (
    folder ??
    nameOf(path)
      .replace(/^test_[^.]+/, 'test_*')
      .replace(/^.+?(?=[._-]?(?:[Tt]ests?|spec|test-d)\.\w+$)/, '*')
  );
}

export async function testsOf(census: Census, graph: Graph, subject: Subject): Promise<RepositoryMap['tests']> {
  const places = new Tally<string>();
  const sample = spread(census.tests, 10 * SAMPLED_TESTS);
  for (const { path } of sample) places.add(placeOfTest(path, subject));
  const frameworks = await frameworksOf(census, graph, subject);
  const folders = places.ranked().filter((place, at) => at === 0 || places.of(place) >= MIN_SHARE * sample.length);
  return { files: census.tests.length, folders: folders.slice(0, MAX_TEST_FOLDERS), frameworks };
}

/** The most imported come first. Where imports spell them otherwise, those of the largest packages do. */
export function externalDependenciesOf(packages: Package[], { manifests }: Census, { specifiers }: Links): string[] {
  const plain = (name: string): string => name.toLowerCase().replaceAll('_', '-');
  const imports = new Tally<string>();
  for (const [specifier, count] of specifiers) {
    for (const { index } of specifier.matchAll(/[/.:]+|$/g)) imports.add(plain(specifier.slice(0, index)), count);
  }
  const own = new Set(manifests.map(({ name }) => name));
  const users = new Tally<string>();
  for (const { manifest, files } of packages) {
    for (const name of new Set(manifest.dependencies))
      if (!own.has(name) && !name.startsWith('@types/')) users.add(name, linesIn(files));
  }
  return users.ranked().sort((a, b) => imports.of(plain(b)) - imports.of(plain(a)));
}
