import { type Command, Option } from 'commander';
import type { Application } from './application.js';
import { callBodyOf } from './call-body.js';
import { callTools } from './call-tools.js';
import { JSON_OPTION, print } from './output.js';
import { type Flag, type ShortCommand, shortCommands } from './short-commands.js';

const MAX_TOKENS_FLAG: Flag = ['--max-tokens <n>', 'max_tokens', 'the size limit of the answer'];

/** Given the name of a command that calls a tool, it spends no time on defining the other short ones. */
export async function addToolCommands(program: Command, app: Application, [name, ...args]: string[]): Promise<void> {
  const named = shortCommands.filter(({ usage }) => usage.split(' ')[0] === name);
  for (const short of named.length > 0 || name === 'call' ? named : shortCommands) {
    const flags = [...(short.flags ?? []), MAX_TOKENS_FLAG];
    const others = named.length > 0 ? await flagsForFields(short.tool, flags, args) : [];
    addShortCommand(program, app, { ...short, flags: [...flags, ...others] });
  }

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

/** Any field of a tool is a flag too. Loading the tools is slow, so it waits for a flag that the command lacks. */
async function flagsForFields(toolName: string, flags: Flag[], args: string[]): Promise<Flag[]> {
  const known = new Set(['--json', '--help', ...flags.flatMap(([spelling]) => spelling.split(/[ ,]+/))]);
  const wanted = new Set(
    args.flatMap((arg) => /^--\w[\w-]*(?==|$)/.exec(arg)?.filter((flag) => !known.has(flag)) ?? []),
  );
  if (wanted.size === 0) return [];
  const { flagForField } = await import('./describe-tools.js');
  return [...wanted].flatMap((flag) => flagForField(toolName, flag));
}

/** A flag that is given again adds to its list. */
function addFields(fields: Record<string, unknown>, more: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(more)) {
    const isList = name in fields && (Array.isArray(value) || /^(include|exclude)/.test(name));
    fields[name] = isList ? [fields[name], value].flat() : value;
  }
}

function addShortCommand(
  program: Command,
  app: Application,
  { usage, description, tool, flags = [], query, redirect }: ShortCommand,
): void {
  const command = program
    .command(usage)
    .description(description)
    .addHelpText(
      'after',
      `\nThis calls ${tool}. "${program.name()} tools ${tool}" shows its fields, which work as flags too.`,
    );
  const fields: Record<string, unknown> = {};
  for (const [spelling, field, meaning] of flags) {
    const option = new Option(spelling, meaning).hideHelp(!meaning);
    command.addOption(option).on(`option:${option.name()}`, (value?: string) => {
      addFields(fields, typeof field === 'string' ? { [field]: value ?? true } : field(value ?? ''));
    });
  }
  command.option(...JSON_OPTION).action(() => {
    const bodies = [query(command.args, fields)].flat().map((body) => ({ ...body, ...fields }));
    const call = redirect?.(bodies) ?? { tool, queries: bodies };
    return callTools(app, call.tool, call.queries, { json: command.opts().json });
  });
}
