// A language server's view: it is asked for the definition of each name that the text shows to be called.
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-jsonrpc/node';
import type { Location, LocationLink } from 'vscode-languageserver-protocol';
import { pathIn, sourceFiles, type TrueCall, type Truth } from './truth.js';
import { writtenCalls } from './written-calls.js';

export interface Server {
  command: [program: string, ...args: string[]];
  languageId: string;
  files: RegExp;
  /** With the `g` flag. */
  call: RegExp;
  /** Whether a definition is a function or a class, and not a variable that holds one. Given the text around its name. */
  isCallable(before: string, after: string): boolean;
  /** The notification that says that the whole folder has been read. */
  ready?: string;
}

export async function askServer(folder: string, { command: [program, ...args], ...server }: Server): Promise<Truth> {
  const child = spawn(program, args, { cwd: folder, stdio: ['pipe', 'pipe', 'ignore'] });
  const connection = createMessageConnection(
    new StreamMessageReader(child.stdout),
    new StreamMessageWriter(child.stdin),
  );
  const ready = server.ready && new Promise((resolve) => connection.onNotification(server.ready!, resolve));
  connection.onRequest(() => null);
  connection.listen();
  const rootUri = pathToFileURL(folder).href;
  await connection.sendRequest('initialize', {
    processId: process.pid,
    rootUri,
    workspaceFolders: [{ uri: rootUri, name: 'corpus' }],
    capabilities: {},
  });
  await connection.sendNotification('initialized', {});
  await ready;

  const files = sourceFiles(folder, server.files);
  const lines = new Map(files.map((file) => [file, readFileSync(file, 'utf8').split('\n')]));
  const calls: TrueCall[] = [];
  for (const file of files) {
    const uri = pathToFileURL(file).href;
    await connection.sendNotification('textDocument/didOpen', {
      textDocument: { uri, languageId: server.languageId, version: 1, text: readFileSync(file, 'utf8') },
    });
    for (const { name, line, column } of writtenCalls(file, 'utf8', server.call)) {
      if (/^\s*(?:\/\/|\/?\*|#|--)/.test(lines.get(file)![line - 1]!)) continue;
      const position = { line: line - 1, character: column };
      const answer = await connection.sendRequest<Location | (Location | LocationLink)[] | null>(
        'textDocument/definition',
        { textDocument: { uri }, position },
      );
      const places = [answer ?? []]
        .flat()
        .map((each) =>
          'uri' in each
            ? { file: each.uri, ...each.range.start }
            : { file: each.targetUri, ...each.targetSelectionRange.start },
        );
      const inside = places.flatMap((each) =>
        each.file.startsWith(rootUri) && lines.has(fileURLToPath(each.file))
          ? { ...each, file: fileURLToPath(each.file) }
          : [],
      );
      // A definition is its own.
      if (
        inside.some(
          (each) =>
            each.file === file &&
            each.line === position.line &&
            server.isCallable(...around(each)) &&
            each.character <= column,
        )
      )
        continue;
      const targets = inside
        .filter((each) => server.isCallable(...around(each)))
        .map((each) => `${pathIn(folder, each.file)}:${each.line + 1}`);
      const undecided = places.length === 0 ? 'untyped' : targets.length === 0 ? 'variable' : undefined;
      if (places.length === 0 || inside.length > 0)
        calls.push({ path: pathIn(folder, file), line, name, targets, undecided });
    }
    await connection.sendNotification('textDocument/didClose', { textDocument: { uri } });
  }
  connection.dispose();
  child.kill();
  return { files: files.map((file) => pathIn(folder, file)), calls };

  function around({ file, line, character }: { file: string; line: number; character: number }): [string, string] {
    const text = lines.get(file)![line] ?? '';
    return [text.slice(0, character), text.slice(character)];
  }
}
