import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { messageOf, ToolError } from './errors.js';
import { replaceFile } from './replace-file.js';
import { defineService } from './services.js';

const FORMAT_VERSION = 1;

type Sections = Record<string, unknown>;

/** The user's `config.json`. Each part of the server owns one top-level section and its schema. */
export class UserConfig {
  #stamp = '';
  #sections: Sections = {};
  readonly #checked = new Map<string, { stored: unknown; schema: z.ZodType; value: unknown }>();

  constructor(readonly path: string) {}

  /**
   * The section as it is on disk now, so that an edit needs no restart. It is the same object until the file changes:
   * do not change it.
   */
  section<Schema extends z.ZodType>(name: string, schema: Schema): z.output<Schema> {
    const stored = this.#read()[name];
    const known = this.#checked.get(name);
    if (known?.schema === schema && known.stored === stored) return known.value as z.output<Schema>;
    const parsed = schema.safeParse(stored);
    if (!parsed.success) {
      throw new ToolError('invalid', `Mend "${name}" in ${this.path}: ${z.prettifyError(parsed.error)}`);
    }
    this.#checked.set(name, { stored, schema, value: parsed.data });
    return parsed.data;
  }

  /** Replaces one section and keeps the others, known or not. */
  save(name: string, value: unknown): void {
    this.update(() => ({ [name]: value }));
  }

  /** Replaces the sections that `change` returns, all or none. What it reads meanwhile is fresh from the disk. */
  update(change: () => Sections): void {
    this.#stamp = '';
    const { version = FORMAT_VERSION, ...kept } = this.#read();
    if (Number(version) > FORMAT_VERSION) {
      const problem = `${this.path} is in format ${version}, and this version writes format ${FORMAT_VERSION}.`;
      throw new ToolError('invalid', `${problem} Nothing was changed. Upgrade code-research.`);
    }
    const text = `${JSON.stringify({ version, ...kept, ...change() }, null, 2)}\n`;
    try {
      replaceFile(this.path, text);
    } catch (error) {
      throw new ToolError('unavailable', `Nothing was changed in ${this.path}: ${messageOf(error)}.`, { cause: error });
    }
    this.#stamp = '';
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
      return z.looseObject({}).parse(JSON.parse(new TextDecoder().decode(readFileSync(this.path)).trim() || '{}'));
    } catch (error) {
      throw new ToolError('invalid', `${this.path} must hold one JSON object in UTF-8: ${messageOf(error)}`);
    }
  }
}

export const userConfig = defineService({
  create: ({ environment }) => new UserConfig(join(environment.configFolder, 'config.json')),
});
