import { type Command, Option } from 'commander';
import type { Application } from './application.js';
import { callBodyOf } from './call-body.js';
import { callTools } from './call-tools.js';
import { JSON_OPTION, print } from './output.js';
import { type Flag, type ShortCommand, shortCommands } from './short-commands.js';

const MAX_TOKENS_FLAG: Flag = ['--max-tokens <n>', 'max_tokens', 'the size limit of the answer'];

/** Given the name of a command that calls a tool, it spends no time on defining the other short ones. */
export function addToolCommands(program: Command, app: Application, name?: string): void {
  const named = shortCommands.filter(({ usage }) => usage.split(' ')[0] === name);
  for (const short of named.length > 0 || name === 'call' ? named : shortCommands) addShortCommand(program, app, short);

  program
    .command('call')
    .description('call any tool')
    .argument('<tool>')
    .argument('[arguments...]', 'one JSON object, - for JSON on stdin, or field=value pairs')
    .option(...JSON_OPTION)
    .action((tool, words, options) => callTools(app, tool, [callBodyOf(words)], options));

  program
    .command('tools [tool]')
    .description("list the tools, or one tool's fields")
    .option(...JSON_OPTION)
    .action(async (name, { json }) => print((await import('./describe-tools.js')).describeTools(name, json)));
}

function addShortCommand(
  program: Command,
  app: Application,
  { usage, description, tool, flags = [], query }: ShortCommand,
): void {
  const command = program
    .command(usage)
    .description(description)
    .addHelpText('after', `\nThis calls ${tool}. "${program.name()} tools ${tool}" shows all of its fields.`);
  const fields: Record<string, unknown> = {};
  for (const [spelling, field, meaning] of [...flags, MAX_TOKENS_FLAG]) {
    const option = new Option(spelling, meaning);
    command.addOption(option).on(`option:${option.name()}`, (value?: string) => {
      fields[typeof field === 'string' ? field : field(value ?? '')] = value ?? true;
    });
  }
  command.option(...JSON_OPTION).action(() => {
    const bodies = [query(command.args)].flat().map((body) => ({ ...body, ...fields }));
    return callTools(app, tool, bodies, { json: command.opts().json });
  });
}
