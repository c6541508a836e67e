import { mkdirSync } from 'node:fs';
import { finished } from 'node:stream/promises';
import type { Logger } from 'pino';
import type { RotatingFileStream } from 'rotating-file-stream';
import { defineService } from './services.js';

export type LogLevel = 'info' | 'warn' | 'error';

/** Entries wait this long to be written together: a write of its own would cost a third of a quick call. */
const BATCH_MS = 250;

interface Entry {
  level: LogLevel;
  message: string;
  fields: Record<string, unknown>;
  time: number;
}

interface Outputs {
  logger: Logger;
  file: RotatingFileStream;
}

/** A rotated JSON file, and short coloured lines when stderr is a terminal. */
export class Log {
  #outputs?: Promise<Outputs | undefined>;
  #waiting: Entry[] = [];
  #timer?: NodeJS.Timeout;

  constructor(private readonly folder: string) {}

  write(level: LogLevel, message: string, fields: Record<string, unknown> = {}): void {
    this.#waiting.push({ level, message, fields, time: Date.now() });
    if (level === 'error' || process.stderr.isTTY) void this.#flush();
    else this.#timer ??= setTimeout(() => void this.#flush(), BATCH_MS).unref();
  }

  async close(): Promise<void> {
    if (this.#waiting.length > 0) await this.#flush();
    const outputs = await this.#outputs;
    if (outputs) await finished(outputs.file.end()).catch(() => undefined);
  }

  async #flush(): Promise<void> {
    const entries = this.#waiting.splice(0);
    clearTimeout(this.#timer);
    this.#timer = undefined;
    // A read-only log folder, as in some sandboxes, must not fail the call being logged.
    const outputs = await (this.#outputs ??= this.#open().catch(() => undefined));
    outputs?.file.cork();
    for (const { level, message, fields, time } of entries) outputs?.logger[level]({ time, ...fields }, message);
    outputs?.file.uncork();
  }

  async #open(): Promise<Outputs> {
    const [{ pino }, { createStream }] = await Promise.all([import('pino'), import('rotating-file-stream')]);
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const file = createStream('server.log', { path: this.folder, size: '10M', rotate: 4, mode: 0o600 });
    file.on('error', () => undefined);
    const streams: NodeJS.WritableStream[] = [file];
    if (process.stderr.isTTY) {
      const { default: pretty } = await import('pino-pretty');
      streams.push(pretty({ destination: 2, hideObject: true, ignore: 'pid', translateTime: 'SYS:HH:MM:ss' }));
    }
    return { logger: pino({ base: { pid: process.pid }, timestamp: false }, pino.multistream(streams)), file };
  }
}

export const log = defineService({
  create: ({ environment }) => new Log(environment.logFolder),
  close: (instance) => instance.close(),
});
