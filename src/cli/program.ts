import { basename } from 'node:path';
import { Command } from 'commander';
import { packageVersion } from '../platform/package-info.js';
import type { Application } from './application.js';
import { runProgram } from './output.js';
import { addServerCommands } from './server-commands.js';
import { addSetupCommands } from './setup-commands.js';
import { addToolCommands } from './tool-commands.js';

/** Every call pays for what this loads, so commands import anything heavy only when they run. */
export async function runCli(app: Application, args: string[]): Promise<void> {
  const program = new Command(basename(process.argv[1] ?? '', '.js'))
    .description('Small, current answers about code. Run it in a project; there is nothing to start or index first.')
    .version(packageVersion, '-v, --version')
    .enablePositionalOptions()
    .showHelpAfterError('Add --help for usage.')
    .configureHelp({
      subcommandTerm: (command) => `${command.name()} ${command.usage().replace('[options]', '').trim()}`,
    });

  await addToolCommands(program.commandsGroup('Research:'), app, args);
  addServerCommands(program.commandsGroup('Server:'), app);
  addSetupCommands(program.commandsGroup('Set-up:').helpCommand(true), app);
  return runProgram(program, args.length > 0 ? args : ['--help']);
}
