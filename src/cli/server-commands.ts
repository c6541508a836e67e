import type { Command } from 'commander';
import { messageOf } from '../platform/errors.js';
import { packageVersion } from '../platform/package-info.js';
import type { Application, ServerStatus } from './application.js';
import { JSON_OPTION, print, TOOLSET_OPTION } from './output.js';

const PORT_OPTION = ['--port <number>', 'the port (default: CODE_RESEARCH_PORT, or 1987)'] as const;
const FOLDERS_ARGUMENT = ['[folder...]', 'what HTTP callers may read (default: the current folder)'] as const;

export function addServerCommands(program: Command, app: Application): void {
  program
    .command('serve')
    .description('run the server in the foreground')
    .argument(...FOLDERS_ARGUMENT)
    .option(...PORT_OPTION)
    .option('--host <address>', 'the address to bind; any but loopback needs CODE_RESEARCH_TOKEN')
    .action((folders, options) => app.serve(folders, options, (status) => print(describeServer(status))));

  program
    .command('up')
    .description('run the server in the background, open to local HTTP calls')
    .argument(...FOLDERS_ARGUMENT)
    .option(...PORT_OPTION)
    .action(async (folders, options) => print(describeServer(await app.up(folders, options))));

  program
    .command('open')
    .description('open the page that shows what your agents saw, signed in')
    .option('--print', 'print the address, and open no browser')
    .action((options) => openPage(app, options.print));

  program
    .command('stop')
    .description('stop the server')
    .option(...PORT_OPTION)
    .action(async (options) => {
      const stopped = await app.stop(options);
      print(stopped ? `Stopped the server at ${stopped.url}.` : 'No server is running.');
    });

  program
    .command('status')
    .description("show the server and this project's index")
    .option(...JSON_OPTION)
    .action(({ json }) => showStatus(app, json));

  program
    .command('mcp')
    .description('serve MCP on stdio')
    .option(...TOOLSET_OPTION)
    .action(async ({ toolset = 'core' }) => {
      const [{ serveStdio }, hasCluster] = await Promise.all([
        import('../mcp/stdio.js'),
        // A mistake in the config is for the calls to report.
        isClusterSetUp(app).catch(() => false),
      ]);
      await app.withTools((run) => serveStdio({ name: 'code-research', toolset, run, hasCluster }));
    });
}

async function isClusterSetUp({ environment }: Application): Promise<boolean> {
  const [{ hasCluster }, { Services }] = await Promise.all([
    import('../cluster/settings.js'),
    import('../platform/services.js'),
  ]);
  return hasCluster(new Services(environment));
}

async function openPage(app: Application, onlyPrint?: boolean): Promise<void> {
  const address = await app.signInAddress();
  if (onlyPrint) return print(address);
  print(`Opening the page. If no browser appears, this address signs one in, within five minutes:\n${address}`);
  const { default: open } = await import('open');
  // With a ticket of its own, since each works once. The printed one is the remedy for any failure.
  const opener = await open(await app.signInAddress()).catch(() => undefined);
  opener?.on('error', () => undefined);
}

function describeServer({ url, takenPort, pid, version, isPublic, roots, problem }: ServerStatus): string {
  const access = isPublic
    ? 'open to local HTTP calls'
    : 'for the CLI and MCP alone ("code-research up" opens it to HTTP)';
  return [
    `code-research ${version} at ${url}, pid ${pid}, ${access}`,
    ...(takenPort ? [`Port ${takenPort} is held by another program, or was when this server started.`] : []),
    ...roots.map(({ name, path }) => `Root ${name}: ${path}`),
    ...(problem ? [problem] : []),
    ...(isPublic && roots.length === 0 && !problem ? ['No roots yet. Add one with "code-research up <folder>".'] : []),
    ...(version === packageVersion
      ? []
      : [`This command is ${packageVersion}. To match it, run "code-research stop".`]),
  ].join('\n');
}

/** Asking for the status starts nothing. */
async function showStatus(app: Application, json?: boolean): Promise<void> {
  let absence = 'No server is running. The next call starts one.';
  const server = await app.status().catch((error: unknown) => {
    absence = `No server can be reached, so each command runs in its own process. ${messageOf(error)}`;
  });
  const call = { tool: 'smart_index_status', body: {}, folder: process.cwd(), json };
  const index = await app.withTools((run) => run(call), { startServer: false });
  if (json) print(JSON.stringify({ server: server ?? null, index: (JSON.parse(index.text) as { data: object }).data }));
  else
    print(
      `${server ? describeServer(server) : absence}\n${index.errorKind ? index.text.replace(/^Error/, 'No index here') : index.text}`,
    );
}
