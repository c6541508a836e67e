import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { TestContext } from 'vitest';
import { userConfig } from '../platform/user-config.js';
import { type Files, openProject, type ProjectOptions, temporaryFolder } from './project.js';

/** Skips the test, visibly, where a server does not run. In CI it fails instead. */
export function requireServer({ skip }: TestContext, command: string) {
  if (spawnSync(command, [command === 'gopls' ? 'version' : '--version']).status === 0) return;
  if (process.env.CI) throw new Error(`${command} is missing: source .ci/install-language-servers.`);
  skip(`${command} is not installed`);
}

/** A busy machine must not turn a test of a server into a test of the fallback. */
export function openForServers(files: Files, { config = {}, variables }: ProjectOptions = {}) {
  const lsp = { waitSeconds: 55, ...(config as any).lsp };
  const project = openProject(files, { variables, config: { ...config, lsp } });
  const saved = project.services.get(userConfig);
  return {
    ...project,
    config: saved,
    trust: () => saved.update(() => ({ trusted: [project.root] })),
    /** The places in a language server's answer, as `path:line`. */
    async places(tool: string, query: object): Promise<string[]> {
      const { data, hints } = await project.call(tool, query);
      if (data.lspMode !== 'semantic') throw new Error(`No server answered: ${JSON.stringify({ data, hints })}`);
      return placesIn(data);
    },
  };
}

export function placesIn(data: any): string[] {
  return data.locations.map(({ path, range }: any) => `${path}:${range.start.line + 1}`);
}

/** A trusted project whose `.py` files go to the scripted server, which notes each of its starts in `starts`. */
export function openScripted(files: Files, behaviour: string, lsp: object = {}) {
  const starts = join(temporaryFolder(), 'starts');
  const script = fileURLToPath(new URL('scripted-server.mjs', import.meta.url));
  const languageServers = { '.py': { command: process.execPath, args: [script, behaviour, starts] } };
  const project = openForServers(files, { config: { languageServers, lsp } });
  project.trust();
  return { ...project, starts };
}

/** The live processes below `ancestor`. */
export function descendantsOf(ancestor: number): { pid: number; command: string }[] {
  const all = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat=,args='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , state, program]) => !state!.startsWith('Z') && program !== 'ps');
  const below = (parent: number): { pid: number; command: string }[] =>
    all
      .filter(([, ppid]) => Number(ppid) === parent)
      .flatMap(([pid, , , ...args]) => [{ pid: Number(pid), command: args.join(' ') }, ...below(Number(pid))]);
  return below(ancestor);
}

export function isRunning(pid: number): boolean {
  return /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout.trim());
}
