import { createHash } from 'node:crypto';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../platform/environment.js';
import { ToolError } from '../platform/errors.js';
import type { Address } from './server-connection.js';

export const LOOPBACK = '127.0.0.1';
const DEFAULT_PORT = 1987;

/** Where the server that started last listens. It is a lead, never proof: the server may be long gone. */
export interface ServerRecord extends Address {
  /** The port that was asked for, which differs if another program held it. */
  wantedPort: number;
}

/** The port that `--port` or the environment asks for, if either does. */
export function chosenPort({ variables }: Environment): number | undefined {
  const text = variables.CODE_RESEARCH_PORT;
  if (!text) return undefined;
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new ToolError('invalid', `"${text}" is no port. Give --port or CODE_RESEARCH_PORT a number up to 65535.`);
}

export function wantedPort(environment: Environment): number {
  return chosenPort(environment) ?? DEFAULT_PORT;
}

/**
 * Stands in for a port that another program holds. All of one user's clients arrive at the same number, so binding
 * it is still the lock that lets only one server start. It lies below the ports of outgoing connections.
 */
export function sparePort(token: string): number {
  return 20_000 + (createHash('sha256').update(`port ${token}`).digest().readUInt32BE() % 10_000);
}

const recordFile = ({ configFolder }: Environment): string => join(configFolder, 'server.json');

export function readRecord(environment: Environment): ServerRecord | undefined {
  try {
    const record = JSON.parse(readFileSync(recordFile(environment), 'utf8')) as ServerRecord;
    return Number.isInteger(record.port) && typeof record.host === 'string' ? record : undefined;
  } catch {
    return undefined;
  }
}

export function writeRecord(environment: Environment, { host, port }: Address): void {
  const reachable = host === '0.0.0.0' || host === '::' ? LOOPBACK : host;
  const record: ServerRecord = { host: reachable, port, wantedPort: wantedPort(environment) };
  try {
    writeFileSync(recordFile(environment), JSON.stringify(record), { mode: 0o600 });
  } catch {
    // On a read-only or full disk. Clients still try the port that they would have asked for.
  }
}

export function removeRecord(environment: Environment, port: number): void {
  try {
    if (readRecord(environment)?.port === port) rmSync(recordFile(environment));
  } catch {
    // A stale record is a lead that goes nowhere, and must not keep the server from stopping.
  }
}
