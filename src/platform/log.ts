import { mkdirSync } from 'node:fs';
import { finished } from 'node:stream/promises';
import type { Logger } from 'pino';
import type { RotatingFileStream } from 'rotating-file-stream';
import { defineService } from './services.js';

export type LogLevel = 'info' | 'warn' | 'error';

interface Outputs {
  logger: Logger;
  file: RotatingFileStream;
}

/** A rotated JSON file, and short coloured lines when stderr is a terminal. */
export class Log {
  #outputs?: Promise<Outputs | undefined>;

  constructor(private readonly folder: string) {}

  write(level: LogLevel, message: string, fields: Record<string, unknown> = {}): void {
    // A read-only log folder, as in some sandboxes, must not fail the call being logged.
    this.#outputs ??= this.#open().catch(() => undefined);
    void this.#outputs.then((outputs) => outputs?.logger[level](fields, message));
  }

  async close(): Promise<void> {
    const outputs = await this.#outputs;
    if (outputs) await finished(outputs.file.end()).catch(() => undefined);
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
    return { logger: pino({ base: { pid: process.pid } }, pino.multistream(streams)), file };
  }
}

export const log = defineService({
  create: ({ environment }) => new Log(environment.logFolder),
  close: (instance) => instance.close(),
});
