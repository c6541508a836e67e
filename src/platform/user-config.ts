import { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { messageOf, ToolError } from './errors.js';
import { defineService } from './services.js';

const FORMAT_VERSION = 1;

type Sections = Record<string, unknown>;

/** The user's `config.json`. Each part of the server owns one top-level section and its schema. */
export class UserConfig {
  #stamp = '';
  #sections: Sections = {};

  constructor(readonly path: string) {}

  /** The section as it is on disk now, so that an edit needs no restart. */
  section<Schema extends z.ZodType>(name: string, schema: Schema): z.output<Schema> {
    const parsed = schema.safeParse(this.#read()[name]);
    if (parsed.success) return parsed.data;
    throw new ToolError('invalid', `Mend "${name}" in ${this.path}: ${z.prettifyError(parsed.error)}`);
  }

  /** Replaces one section and keeps the others, known or not. */
  save(name: string, value: unknown): void {
    const sections = { version: FORMAT_VERSION, ...this.#read(), [name]: value };
    const draft = `${this.path}.${process.pid}.tmp`;
    mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
    writeFileSync(draft, `${JSON.stringify(sections, null, 2)}\n`, { mode: 0o600 });
    renameSync(draft, this.path);
  }

  #read(): Sections {
    const stats = statSync(this.path, { throwIfNoEntry: false });
    if (!stats) return {};
    const stamp = `${stats.ino}:${stats.size}:${stats.ctimeMs}`;
    if (stamp !== this.#stamp) {
      this.#sections = this.#parse();
      this.#stamp = stamp;
    }
    return this.#sections;
  }

  #parse(): Sections {
    try {
      return z.looseObject({}).parse(JSON.parse(new TextDecoder().decode(readFileSync(this.path))));
    } catch (error) {
      throw new ToolError('invalid', `${this.path} must hold one JSON object in UTF-8: ${messageOf(error)}`);
    }
  }
}

export const userConfig = defineService({
  create: ({ environment }) => new UserConfig(join(environment.configFolder, 'config.json')),
});
