// A language server that misbehaves on cue, as real ones do only now and then.
// Usage: scripted-server.mjs <behaviour> <file that notes each start>
import { spawn } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { createMessageConnection, ResponseError } from 'vscode-jsonrpc/node';

const [behaviour, starts] = process.argv.slice(2);
appendFileSync(starts, `${process.pid}\n`);
if (behaviour === 'chatters') process.stdout.write('Welcome: to the server\r\n\r\n');
if (behaviour === 'clings') spawn('sleep', ['600'], { stdio: 'ignore' });

const connection = createMessageConnection(process.stdin, process.stdout);
const progress = (kind) => connection.sendNotification('$/progress', { token: 'load', value: { kind } });
const onLine = (uri, line) => ({ uri, range: { start: { line, character: 0 }, end: { line, character: 4 } } });
let asked = 0;

connection.onRequest('initialize', async () => {
  if (behaviour === 'loads-forever') await progress('begin');
  return { capabilities: {} };
});
connection.onRequest('textDocument/definition', ({ textDocument: { uri } }) => onLine(uri, 0));
connection.onRequest('textDocument/references', async ({ textDocument: { uri } }) => {
  asked++;
  if (behaviour === 'crashes') process.exit(3);
  if (behaviour === 'hangs') await new Promise(() => undefined);
  if (behaviour === 'goes-blank') return [];
  if (behaviour === 'reloads' && asked === 1) return new ResponseError(-32801, 'content modified');
  if (behaviour === 'reloads' && asked === 2) {
    await progress('begin');
    void connection.sendRequest('workspace/workspaceFolders').then(() => progress('end'));
    return [onLine(uri, 0)];
  }
  return [onLine(uri, 0), onLine(uri, 1)];
});
connection.onRequest('textDocument/hover', async () => {
  const ask = (method, params) => connection.sendRequest(method, params).catch(({ code }) => code);
  const answers = [
    await ask('workspace/configuration', { items: [{ section: 'a' }, {}] }),
    await ask('client/registerCapability', { registrations: [] }),
    await ask('window/workDoneProgress/create', { token: 1 }),
    await ask('window/showMessageRequest', { type: 1, message: 'Build?' }),
    (await ask('workspace/applyEdit', { edit: {} })).applied,
    (await ask('workspace/workspaceFolders', {})).length,
    await ask('unheard/of', {}),
  ];
  return { contents: JSON.stringify(answers) };
});
connection.listen();
