import { join } from 'node:path';
import { z } from 'zod';
import { messageOf } from '../../platform/errors.js';
import { readSmallFile } from './small-files.js';

const OWN_FILE = '.code-research.json';
const CLAUDE_MEM_FILE = '.claude-mem.json';

const extensionSchema = z.string().regex(/^\.[^/\\]+$/, 'an extension starts with a dot');

const grammarSchema = z
  .object({
    extensions: z.array(extensionSchema).min(1),
    /** A `.wasm` file, from the project's folder. */
    wasm: z.string().optional(),
    /** A grammar package in the project's node_modules. */
    package: z.string().optional(),
    /** A query file, from the project's folder. */
    query: z.string().optional(),
  })
  .refine((grammar) => grammar.wasm ?? grammar.package, 'give "wasm" or "package"');

export type GrammarConfig = z.output<typeof grammarSchema>;

/** All that a repository may say about itself. Nothing here names a program to run or a place to send data. */
export interface ProjectConfig {
  /** More gitignore rules. */
  ignore: string[];
  /** Extension to language, such as `{ ".inc": "php" }`. */
  extensions: Record<string, string>;
  grammars: Record<string, GrammarConfig>;
  /** What was malformed and so left out, each as a sentence for the user. */
  problems: string[];
}

const fileSchema = z.object({
  ignore: z.array(z.string()).default([]),
  extensions: z.record(extensionSchema, z.string()).default({}),
  grammars: z.record(z.string(), z.unknown()).default({}),
});

function describe(error: unknown): string {
  // The parser's own message quotes the file, which may be a link to one outside the root.
  if (!(error instanceof z.ZodError)) return `it is not valid JSON${/ at position \d+/.exec(messageOf(error)) ?? ''}`;
  return error.issues.map(({ path, message }) => [...path, ` ${message}`].join(':').trim()).join('; ');
}

export function readProjectConfig(folder: string, read: typeof readSmallFile = readSmallFile): ProjectConfig {
  const config: ProjectConfig = { ignore: [], extensions: {}, grammars: {}, problems: [] };
  for (const name of [CLAUDE_MEM_FILE, OWN_FILE]) {
    const text = read(join(folder, name));
    if (text === undefined) continue;
    try {
      const schema = name === OWN_FILE ? fileSchema : fileSchema.pick({ grammars: true });
      const { grammars, ...rest } = schema.parse(JSON.parse(text));
      Object.assign(config, rest);
      for (const [language, value] of Object.entries(grammars)) {
        const { data, error } = grammarSchema.safeParse(value);
        if (data) config.grammars[language] = data;
        else config.problems.push(`The grammar "${language}" in ${name} is not used: ${describe(error)}.`);
      }
    } catch (error) {
      config.problems.push(`${name} is not used: ${describe(error)}.`);
    }
  }
  return config;
}
