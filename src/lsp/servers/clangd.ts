import { copyFileSync, existsSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { NoAnswer } from '../no-answer.js';
import { onProgress } from './progress.js';
import type { ServerKind, Setup, Site } from './server-kind.js';

const DATABASE = 'compile_commands.json';
const BUILD_FOLDERS = ['', 'build', 'out', 'builddir', 'cmake-build-debug'];
// More would take minutes to index, for answers that rest on guessed flags.
const MAX_GUESSED_SOURCES = 500;
const HOW_TO_MAKE_ONE = 'cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON writes one';

/** clangd keeps its index beside the compilation database, so it gets a copy of that in the cache. */
async function prepare(site: Site): Promise<Setup> {
  const candidates = BUILD_FOLDERS.map((build) => join(site.folder, build, DATABASE));
  const found = candidates.find(existsSync);
  const scratchFolder = await site.scratchFolder();
  const copy = join(scratchFolder, DATABASE);
  if (found) copyFileSync(found, copy);
  else writeFileSync(copy, JSON.stringify(guessCommands(site)));
  return {
    args: [`--compile-commands-dir=${scratchFolder}`, '--limit-references=0', '--limit-results=0'],
    dependsOn: candidates,
    caveat: found ? undefined : `There is no ${DATABASE}, so clangd's compiler flags are guessed (${HOW_TO_MAKE_ONE}).`,
  };
}

function guessCommands({ folder, listing }: Site): object[] {
  const entries = listing.entries().map(({ path }) => join(listing.root, path));
  const sources = entries.filter((path) => /\.(c|cc|cpp|cxx)$/.test(path));
  if (sources.length === 0 || sources.length > MAX_GUESSED_SOURCES) {
    throw new NoAnswer(`clangd needs a ${DATABASE} for this project (${HOW_TO_MAKE_ONE})`);
  }
  const includeFolders = [folder, ...entries.filter((path) => /[/\\](include|src)$/.test(path))];
  return sources.map((file) => ({
    file,
    directory: dirname(file),
    arguments: [
      ...(file.endsWith('.c') ? ['clang'] : ['clang++', '-std=c++20']),
      ...includeFolders.map((include) => `-I${include}`),
      file,
    ],
  }));
}

export const clangd: ServerKind = {
  name: 'clangd',
  key: 'CLANGD',
  languageIds: {
    '.c': 'c',
    ...Object.fromEntries(['.h', '.cc', '.cpp', '.cxx', '.hh', '.hpp', '.hxx'].map((extension) => [extension, 'cpp'])),
  },
  command: ['clangd', '--background-index', '--log=error'],
  install: 'apt install clangd, or brew install llvm',
  // Its index ignores file events, but is kept on disk, and a new process reindexes only what has changed.
  learnsOfChanges: 'restart',
  prepare,
  followLoading(connection, loading) {
    loading.begin();
    onProgress(connection, (kind) => (kind === 'end' ? loading.end() : loading.begin()));
  },
};
