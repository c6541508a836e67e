import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { readEnvironment } from '../platform/environment.js';
import { Services } from '../platform/services.js';
import { dispatch } from '../registry/dispatch.js';
import { readQuery } from '../registry/read-query.js';
import { roots } from '../sources/roots.js';
import { findTool } from '../tools/catalog.js';
import { callIn } from './hints.js';

export type Files = Record<string, string | Uint8Array>;

export interface ProjectOptions {
  variables?: NodeJS.ProcessEnv;
  /** The user's config.json. */
  config?: object;
}

/** A folder that is removed when the running test ends. */
export function temporaryFolder(files: Files = {}) {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'code-research-')));
  // Windows keeps a watched folder until the event loop has closed its watch.
  onTestFinished(() => rm(folder, { recursive: true, force: true, maxRetries: 3 }));
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder: string, files: Files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** Variables for a server with a home of its own, which downloads nothing and sees none of the developer's tokens. */
export function isolatedVariables({ variables, config }: ProjectOptions = {}): NodeJS.ProcessEnv {
  const home = temporaryFolder(config ? { 'config.json': JSON.stringify(config) } : {});
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/TOKEN|^CODE_RESEARCH_|^ALLOWED_PATHS$|^WORKSPACE_ROOT$/.test(name),
  );
  return { ...Object.fromEntries(inherited), CODE_RESEARCH_HOME: home, CODE_RESEARCH_EMBEDDINGS: 'off', ...variables };
}

/** Every next call that any test's reply suggests must be valid as it stands. */
function expectSendable(hint: string) {
  const [name, query] = callIn(hint) ?? [];
  if (!name) return;
  const tool = findTool(name) ?? expect.fail(`No such tool in the hint: ${hint}`);
  readQuery(tool, query, (warning) => expect.fail(`${warning} In the hint: ${hint}`));
}

/** Real services over a temporary root named "app". Call it inside a test, whose end cleans up. */
export function openProject(files: Files, options: ProjectOptions = {}) {
  const root = join(temporaryFolder(), 'app');
  mkdirSync(root);
  writeFiles(root, files);
  const services = new Services(readEnvironment(isolatedVariables(options)));
  onTestFinished(() => services.close());
  services.get(roots).serve(root);

  async function send(name: string, query: object, form: 'text' | 'data') {
    const tool = findTool(name);
    if (!tool) throw new Error(`No tool is named ${name}.`);
    const reply = await dispatch(tool, query, { services, caller: { isOwner: false }, form });
    reply.hints.forEach(expectSendable);
    return { ...reply, data: reply.data as any };
  }

  return {
    root,
    services,
    write: (more: Files) => writeFiles(root, more),
    /** The reply with its `data` and `hints`. */
    call: (name: string, query: object = {}) => send(name, query, 'data'),
    /** The text that MCP and the CLI show. */
    text: async (name: string, query: object = {}) => (await send(name, query, 'text')).text,
    /** Closes every service; the next call starts them again on the same cache. */
    async restart() {
      await services.close();
      services.get(roots).serve(root);
    },
  };
}
