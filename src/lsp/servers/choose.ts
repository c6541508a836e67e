import { isAbsolute, join, parse, resolve } from 'node:path';
import { z } from 'zod';
import type { Environment } from '../../platform/environment.js';
import type { Services } from '../../platform/services.js';
import { UserConfig, userConfig } from '../../platform/user-config.js';
import type { Root } from '../../files/location.js';
import { NoAnswer } from '../no-answer.js';
import { clangd } from './clangd.js';
import { findExecutables } from '../../platform/executables.js';
import { gopls } from './gopls.js';
import { jdtls } from './jdtls.js';
import { otherServers, plainServer } from './others.js';
import { pylsp, pyright } from './python.js';
import { rustAnalyzer } from './rust-analyzer.js';
import type { ServerKind } from './server-kind.js';
import { typescript, typescriptLanguageServer } from './typescript.js';

const usualKinds = [typescript, pyright, gopls, rustAnalyzer, clangd, jdtls, ...otherServers()];
// These take the place of a bundled server only when the user names them.
const allKinds = [...usualKinds, typescriptLanguageServer, pylsp];

const configuredSchema = z
  .record(
    z.string().startsWith('.'),
    z.object({ command: z.string().min(1), args: z.array(z.string()).optional(), languageId: z.string().optional() }),
  )
  .default({});
type Configured = z.output<typeof configuredSchema>;

/** A server that could answer for an extension, and the command that starts it. */
export interface Choice {
  kind: ServerKind;
  command: string;
  args: string[];
  /** Whether it is the copy that ships with the package, which is known to run nothing of a project. */
  isBundled: boolean;
}

/** One line of `doctor`. */
export interface ServerReport {
  name: string;
  extensions: string[];
  /** The executable, if it was found. */
  path?: string;
  isBundled: boolean;
  install: string;
}

/** The server for a file extension. A root that is not trusted gets only a bundled one. */
export async function chooseServer(extension: string, root: Root, services: Services): Promise<Choice> {
  const choices = choicesFor(extension, configuredServers(services), services.environment);
  const choice = (root.trusted ? undefined : choices.find(({ isBundled }) => isBundled)) ?? choices[0];
  if (!choice) throw new NoAnswer(`no language server is known for ${extension || 'such'} files`);
  const command = await executableOf(choice, services.environment);
  const isAllowed = root.trusted || choice.isBundled;
  if (command && isAllowed) return { ...choice, command };
  const { name, install } = choice.kind;
  const trust = `may run this project's code, so it needs "code-research sources trust ${root.path}"`;
  if (command) throw new NoAnswer(`${name} ${trust}`);
  throw new NoAnswer(`${choice.command} was not found (${install})${isAllowed ? '' : `, and it ${trust}`}`);
}

/** Every server that a trusted root would use, whether it is installed, and how to install it. Starts none. */
export async function listLanguageServers(services: Services): Promise<ServerReport[]> {
  const configured = configuredServers(services);
  const extensions = new Set([
    ...usualKinds.flatMap((kind) => Object.keys(kind.languageIds)),
    ...Object.keys(configured),
  ]);
  const reports = new Map<string, ServerReport>();
  for (const extension of extensions) {
    const choice = choicesFor(extension, configured, services.environment)[0]!;
    const { kind, command, isBundled } = choice;
    if (!reports.has(command)) {
      const path = await executableOf(choice, services.environment);
      reports.set(command, { name: kind.name, extensions: [], path, isBundled, install: kind.install });
    }
    reports.get(command)!.extensions.push(extension);
  }
  return [...reports.values()];
}

/** From user-level files only: a repository's own never chooses what runs. */
function configuredServers(services: Services): Configured {
  const { variables, homeFolder } = services.environment;
  const otherFile = resolve(homeFolder, variables.OCTOCODE_LSP_CONFIG || join('.octocode', 'lsp-servers.json'));
  return {
    ...new UserConfig(otherFile).section('languageServers', configuredSchema),
    ...services.get(userConfig).section('languageServers', configuredSchema),
  };
}

/** Best first: the one in config, the one that a variable names, the usual one. */
function choicesFor(extension: string, configured: Configured, { variables }: Environment): Choice[] {
  const kinds = allKinds.filter(({ languageIds }) => extension in languageIds);
  const choices: Choice[] = [];
  const add = (kind: ServerKind, command: string, args = kind.command.slice(1)): void =>
    void choices.push({ kind, command, args, isBundled: false });
  const kindNamed = (command: string): ServerKind | undefined =>
    kinds.find((kind) => kind.command[0] === parse(command).name);

  const entry = configured[extension];
  if (entry) add(kindNamed(entry.command) ?? configuredKind(entry.command, configured), entry.command, entry.args);
  for (const kind of kinds) {
    const named = kind.key && variables[`OCTOCODE_${kind.key}_SERVER_PATH`];
    if (named) add(kindNamed(named) ?? kind, named);
  }
  const [usual] = kinds;
  if (usual)
    choices.push({ kind: usual, command: usual.command[0], args: usual.command.slice(1), isBundled: !!usual.bundled });
  return choices;
}

function configuredKind(command: string, configured: Configured): ServerKind {
  const served = Object.entries(configured).filter(([, entry]) => entry.command === command);
  return plainServer({
    name: parse(command).name,
    languageIds: Object.fromEntries(
      served.map(([extension, { languageId }]) => [extension, languageId ?? extension.slice(1)]),
    ),
    command: [command],
    install: 'it is named under "languageServers" in your config',
  });
}

async function executableOf(
  { kind, command, isBundled }: Choice,
  environment: Environment,
): Promise<string | undefined> {
  if (!isBundled) {
    const isRelativePath = /[/\\]/.test(command) && !isAbsolute(command);
    const named = isRelativePath ? resolve(environment.homeFolder, command.replace(/^~[/\\]/, '')) : command;
    return (await findExecutables([named], environment))[0];
  }
  try {
    return kind.bundled?.();
  } catch {
    return undefined;
  }
}
