import { basename } from 'node:path';
import { Command } from 'commander';
import { packageVersion } from '../platform/package-info.js';
import type { Application } from './application.js';
import { callBodyOf } from './call-body.js';
import { callTools } from './call-tools.js';
import { runProgram } from './output.js';
import { addServerCommands } from './server-commands.js';

/** Every call pays for what this loads, so commands import anything heavy only when they run. */
export function runCli(app: Application, args: string[]): Promise<void> {
  const program = new Command(basename(process.argv[1] ?? '', '.js'))
    .description('Small, current answers about code.')
    .version(packageVersion, '-v, --version')
    .enablePositionalOptions()
    .showHelpAfterError('Add --help for usage.');

  program
    .command('call')
    .description('call any tool')
    .argument('<tool>')
    .argument('[arguments...]', 'one JSON object, - for JSON on stdin, or field=value pairs')
    .option('--json', 'print the JSON that HTTP returns')
    .action((tool, words, options) => callTools(app, tool, [callBodyOf(words)], options));
  addServerCommands(program.commandsGroup('Server:'), app);

  return runProgram(program, args.length > 0 ? args : ['--help']);
}
