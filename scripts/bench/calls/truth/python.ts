// Pyright's view: Python's own parser lists the call sites, and the language server says where each name is defined.
import { execFileSync, spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { createMessageConnection, type MessageConnection } from 'vscode-jsonrpc/node';
import type { Location } from 'vscode-languageserver-protocol';
import { pathIn, sourceFiles, type TrueCall, type Truth } from '../truth.js';

type Sites = Record<
  string,
  { calls: [line: number, column: number, name: string][]; definitions: [line: number, name: string, scope: number][] }
>;

/** Pyright takes several milliseconds a site, so a larger corpus is sampled: every n-th file is asked about. */
const MAX_SITES = 10_000;

async function startPyright(folder: string): Promise<MessageConnection> {
  const projects = sourceFiles(folder, /^(?:pyproject\.toml|setup\.py)$/).map(dirname);
  const extraPaths = existsSync(join(folder, '__init__.py'))
    ? [dirname(folder)]
    : projects.flatMap((each) => [each, join(each, 'src')]);
  const analysis = { extraPaths, typeCheckingMode: 'off', diagnosticMode: 'openFilesOnly' };
  const server = spawn(process.execPath, [
    createRequire(import.meta.url).resolve('pyright/langserver.index.js'),
    '--stdio',
  ]);
  const connection = createMessageConnection(server.stdout, server.stdin);
  connection.onDispose(() => server.kill());
  connection.onRequest('workspace/configuration', ({ items }: { items: { section: string }[] }) =>
    items.map(({ section }) => ({ python: { analysis }, 'python.analysis': analysis })[section] ?? {}),
  );
  connection.onRequest(() => null);
  connection.listen();
  // With no workspace folder it reads no config of the corpus, which could override the paths above.
  const capabilities = {
    workspace: { configuration: true },
    textDocument: { diagnostic: { dynamicRegistration: true } },
  };
  await connection.sendRequest('initialize', { processId: process.pid, rootUri: null, capabilities });
  await connection.sendNotification('initialized', {});
  return connection;
}

export default async function pythonTruth(folder: string): Promise<Truth> {
  const lister = fileURLToPath(new URL('python-sites.py', import.meta.url));
  const input = sourceFiles(folder, /\.pyi?$/).join('\n');
  const sites = JSON.parse(execFileSync('python3', [lister], { input, encoding: 'utf8', maxBuffer: 2 ** 30 })) as Sites;
  const pyright = await startPyright(folder);
  const calls: TrueCall[] = [];

  function record(site: Omit<TrueCall, 'targets'>, locations: Location[]): void {
    const places = locations.map(({ uri, range }) => ({
      file: fileURLToPath(uri),
      line: range.start.line + 1,
      length: range.end.character - range.start.character,
    }));
    const own = places.filter(({ file }) => sites[file]);
    const targets = own.flatMap(({ file, line, length }) => {
      const { definitions } = sites[file]!;
      const [, name, scope] = definitions.find(([at, each]) => at === line && each.length === length) ?? [];
      // Definitions of one name in one scope are one function, such as a stub under TYPE_CHECKING and its body.
      const twins = definitions.filter(([, each, around]) => each === name && around === scope);
      return twins.map(([at]) => `${pathIn(folder, file)}:${at}`);
    });
    if (targets.length > 0) calls.push({ ...site, targets });
    else if (own.length > 0 || places.length === 0)
      calls.push({ ...site, targets, undecided: own.length > 0 ? 'variable' : 'untyped' });
  }

  const all = Object.entries(sites);
  const stride = Math.ceil(all.reduce((sum, [, each]) => sum + each.calls.length, 0) / MAX_SITES);
  const sample = all.filter((_, position) => position % stride === 0);
  // Opening a file makes pyright forget what it has worked out, so all are opened first.
  for (const [file] of sample) {
    const textDocument = {
      uri: pathToFileURL(file).href,
      languageId: 'python',
      version: 1,
      text: readFileSync(file, 'utf8'),
    };
    await pyright.sendNotification('textDocument/didOpen', { textDocument });
  }
  for (const [file, { calls: names }] of sample) {
    const ask = ([line, character]: (typeof names)[number]): Promise<Location[] | null> =>
      pyright.sendRequest('textDocument/definition', {
        textDocument: { uri: pathToFileURL(file).href },
        position: { line: line - 1, character },
      });
    const answers = await Promise.all(names.map(ask));
    names.forEach(([line, , name], at) => record({ path: pathIn(folder, file), line, name }, answers[at] ?? []));
  }
  pyright.dispose();
  return { files: sample.map(([file]) => pathIn(folder, file)), calls };
}
