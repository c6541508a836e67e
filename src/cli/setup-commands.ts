import { Argument, type Command } from 'commander';
import type { Application } from './application.js';
import { HOST_NAMES } from './install/hosts.js';
import { JSON_OPTION, print, TOOLSET_OPTION } from './output.js';
import type { Sources } from './sources.js';

export function addSetupCommands(program: Command, app: Application): void {
  addInstallCommand(program, app, 'install')
    .description('add the MCP entry and the skills to agents')
    .option(...TOOLSET_OPTION);
  addInstallCommand(program, app, 'uninstall').description('take them out again');
  addSourceCommands(program.command('sources').description('name folders that every caller may read'), app);

  addClusterCommands(program.command('cluster').description('keep repositories on an OpenSearch cluster'), app);
  program
    .command('doctor')
    .description('check each part, and say how to mend it')
    .option(...JSON_OPTION)
    .action(async ({ json }) => (await import('./doctor/doctor.js')).doctor(app, json));
}

function addInstallCommand(program: Command, { environment }: Application, action: 'install' | 'uninstall'): Command {
  return program
    .command(action)
    .addArgument(new Argument('[agent...]', 'default: each one found on this machine').choices(HOST_NAMES))
    .option('--print', 'show what would change, and change nothing')
    .option('--force', 'also an entry named code-research that you wrote or changed, and skills that you edited')
    .action(async (names, options) => {
      if (options.toolset) (await import('../mcp/toolsets.js')).selectTools(options.toolset);
      const installer = await import('./install/install.js');
      for (const { text, isError } of installer[action](names, options, {
        ...environment,
        platform: process.platform,
      })) {
        print(text, isError);
      }
    });
}

function addClusterCommands(group: Command, { environment }: Application): void {
  const load = (): Promise<typeof import('./cluster.js')> => import('./cluster.js');
  group
    .command('push [source]')
    .description('send the masked files of one commit, from a folder (default: this one) or github:owner/repo[@ref]')
    .requiredOption('--name <name>', 'callers read it as cluster:<name>')
    .option('--commit <revision>', 'default: HEAD')
    .option(...JSON_OPTION)
    .action(async (source = '.', options) => (await load()).push(environment, source, options));
  group
    .command('list')
    .description('list its repositories and their commits')
    .option(...JSON_OPTION)
    .action(async ({ json }) => (await load()).list(environment, json));
  group
    .command('remove <name>')
    .description('delete a repository, and the texts that no other has')
    .action(async (name) => (await load()).remove(environment, name));
  group
    .command('status')
    .description('show its health and size')
    .option(...JSON_OPTION)
    .action(async ({ json }) => (await load()).status(environment, json));
}

function addSourceCommands(group: Command, { environment }: Application): void {
  const withSources = async (use: (sources: Sources) => string | Promise<string>): Promise<void> =>
    print(await use(new (await import('./sources.js')).Sources(environment)));

  group
    .command('add [folder]')
    .description('add a folder (default: this project)')
    .option('--name <name>', "what callers call it (default: the folder's name)")
    .action((folder, { name }) => withSources((sources) => sources.add(folder, name)));
  group
    .command('add-workspace [folder]')
    .description('add every checkout in a folder (default: this one), as one workspace; repeat it to take in changes')
    .option('--name <name>', "the workspace's name (default: the folder's name)")
    .action((folder = '.', { name }) => withSources((sources) => sources.addWorkspace(folder, name)));
  group
    .command('group <workspace> <name-or-folder...>')
    .description('put sources or folders in a workspace, which is made if need be')
    .option('--remove', 'take them out of it')
    .action((workspace, members, { remove }) => withSources((sources) => sources.group(workspace, members, remove)));
  group
    .command('list', { isDefault: true })
    .description('list the sources and workspaces')
    .option(...JSON_OPTION)
    .action(({ json }) => withSources((sources) => sources.list(json)));
  group
    .command('remove <name-or-folder>')
    .description('remove a source and its trust, or workspace:<name>')
    .option('--with-sources', "remove a workspace's sources too, unless another workspace has them")
    .action((source, options) => withSources((sources) => sources.remove(source, options.withSources)));
  group
    .command('trust [name-or-folder]')
    .description('allow language servers that run its build (default: this project)')
    .option('--revoke', 'take the trust back')
    .action((source, { revoke }) => withSources((sources) => sources.trust(source, revoke)));
}
