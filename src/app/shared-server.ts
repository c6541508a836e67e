import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../platform/environment.js';
import { codeOf, ToolError } from '../platform/errors.js';
import { bundledFile } from '../platform/package-info.js';
import { type Greeting, isOlder, type Methods, thisBuild } from './owner-protocol.js';
import { ownerToken } from './owner-token.js';
import { chosenPort, LOOPBACK, readRecord, sparePort, wantedPort } from './server-address.js';
import { type Address, ServerConnection } from './server-connection.js';

// A server that is probably ours may be busy; a silent stranger should not hold a command up for long.
const PATIENT_MS = 15_000;
const BRIEF_MS = 2000;
const SANDBOX_CODES = ['EPERM', 'EACCES', 'ENETUNREACH', 'EADDRNOTAVAIL', 'EAFNOSUPPORT', 'ERR_ACCESS_DENIED'];

export interface FoundServer extends Greeting {
  connection: ServerConnection;
}

/** This user's running server. Throws where sockets are forbidden. */
export async function findServer(environment: Environment): Promise<FoundServer | undefined> {
  const token = ownerToken(environment);
  const record = readRecord(environment);
  const chosen = chosenPort(environment);
  const wanted = { host: LOOPBACK, port: wantedPort(environment) };
  const other = wanted.port === 0 || (wanted.port === record?.port && record.host === LOOPBACK) ? undefined : wanted;
  const isRecordFirst = chosen === undefined || chosen === record?.wantedPort;
  for (const address of isRecordFirst ? [record, other] : [other, record]) {
    const found =
      address &&
      (await greet(address, { token, variables: environment.variables }, address === record ? PATIENT_MS : BRIEF_MS));
    if (found) return found;
  }
  return undefined;
}

/** The running server or a new one. An older one that a client started is replaced; one that the user started is not. */
export async function ensureServer(environment: Environment): Promise<FoundServer> {
  const found = await findServer(environment);
  if (found && (found.isPublic || !isOlder(found, thisBuild()))) return found;
  if (found) await stopServer(found);
  return launchServer(environment);
}

/** By asking it, never by a signal: a process id may since have gone to a stranger. */
export async function stopServer({ connection }: FoundServer): Promise<void> {
  // A server that hangs up has stopped too.
  await connection.request('stop', null).catch(() => undefined);
  connection.close();
}

export async function launchServer(environment: Environment): Promise<FoundServer> {
  const token = ownerToken(environment);
  for (const port of [wantedPort(environment), sparePort(token)]) {
    // If the port is taken, the holder may be a server that another client started a moment ago.
    const bound = await spawnServer(environment, port);
    const address = { host: LOOPBACK, port: bound ?? port };
    const isLikelyOurs = bound !== undefined || readRecord(environment)?.port === port;
    const found =
      address.port > 0 &&
      (await greet(address, { token, variables: environment.variables }, isLikelyOurs ? PATIENT_MS : BRIEF_MS));
    if (found) return found;
  }
  throw new ToolError('unavailable', `The server did not start. Its errors are in ${environment.logFolder}.`);
}

async function greet(
  address: Address,
  hello: Methods['hello']['params'],
  timeoutMs: number,
): Promise<FoundServer | undefined> {
  let connection: ServerConnection | undefined;
  try {
    connection = await ServerConnection.open(address, hello.token, timeoutMs);
    return { ...(await connection.request('hello', hello)), connection };
  } catch (error) {
    connection?.close();
    if (address.host !== LOOPBACK || !SANDBOX_CODES.includes(codeOf(error) ?? '')) return undefined;
    throw new ToolError('forbidden', `Sockets are forbidden here (${codeOf(error)}).`, { cause: error });
  }
}

/** Resolves to the port that the new server bound, or to nothing if it gave up. */
async function spawnServer(environment: Environment, port: number): Promise<number | undefined> {
  const { variables, configFolder, logFolder } = environment;
  mkdirSync(logFolder, { recursive: true, mode: 0o700 });
  const errors = openSync(join(logFolder, 'server-errors.log'), 'a', 0o600);
  const child = spawn(process.execPath, [bundledFile('background-server.js'), String(port)], {
    // Not the project's folder: Windows cannot delete a running process's, and looks for programs there first.
    cwd: configFolder,
    env: { ...variables, ...(variables.CODE_RESEARCH_HOME && { CODE_RESEARCH_HOME: configFolder }) },
    detached: true,
    windowsHide: true,
    stdio: ['ignore', errors, errors, 'ipc'],
  });
  closeSync(errors);
  return reportedPort(child);
}

async function reportedPort(child: ChildProcess): Promise<number | undefined> {
  const [report] = await Promise.race([once(child, 'message'), once(child, 'disconnect')]);
  if (child.connected) child.disconnect();
  child.unref();
  return report as number | undefined;
}
