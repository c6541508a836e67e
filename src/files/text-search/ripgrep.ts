import { existsSync } from 'node:fs';
import type { CallContext } from '../../platform/call-context.js';
import { Interruption, messageOf, ToolError, UpstreamFault } from '../../platform/errors.js';
import { defineService } from '../../platform/services.js';
import { upstreams } from '../../platform/upstreams.js';
import { launcher } from '../launching/launcher.js';
import type { Exit, OnOutput } from '../launching/run-program.js';

const MAX_RECORD_CHARS = 1 << 26;
/** Windows allows 32,767 characters on a command line. */
const MAX_TARGET_CHARS = process.platform === 'win32' ? 16_000 : 200_000;
const TOO_MANY_ARGUMENTS = 'The pattern and globs are too long for a command line. Send fewer, or shorter ones.';
/** Trouble with one file, which leaves the others' results good. */
const FILE_TROUBLE = /^rg: (\.[/\\].*(?:\(os error \d+\)|PCRE2: .*))$/;

/** A plain copy, since listing the process's own variables takes a third of a millisecond. */
const variables = defineService({ create: ({ environment }) => ({ ...environment.variables }) });

export interface RipgrepRun {
  folder: string;
  flags: string[];
  /** Files from `folder`. Without them, ripgrep walks it. */
  files?: string[];
  /** Gets each line of output as it comes, so that none is held. */
  onRecord(record: string): void;
}

function recordReader(onRecord: RipgrepRun['onRecord'], warn: CallContext['warn']): OnOutput {
  let open = '';
  return (chunk) => {
    const records = chunk.split('\n');
    if (open.length < MAX_RECORD_CHARS) records[0] = open + records[0];
    else if (records.length === 1) return;
    else if (records.shift() !== undefined) warn('A matching line was too long to show. It is counted.');
    open = records.pop()!;
    for (const record of records) onRecord(record);
  };
}

/** Tells apart a search that could not run from one that could not read some files. */
function judge(exitCode: number | null, stderr: string, warn: CallContext['warn']): void {
  if (exitCode === null) throw new Interruption('ripgrep was killed before it finished.');
  const lines = stderr.trim().split(/\r?\n/);
  const notes = lines.filter((line) => line.startsWith('rg: DEBUG|'));
  if (notes.length > 0) warn(`ripgrep's debug log ends:\n${notes.slice(-8).join('\n').slice(-1500)}`);
  if (exitCode < 2) return;
  const troubles = lines.flatMap((line) => FILE_TROUBLE.exec(line)?.[1] ?? []);
  if (troubles.length > 0)
    return warn(`Not searched: ${troubles.slice(0, 3).join('; ')}${troubles.length > 3 ? '; and more' : ''}.`);
  if (/No files were searched|: line \d+: error parsing glob/.test(stderr)) return;
  // Advice about command-line flags follows the first paragraph, and callers have none.
  const [cause] = lines
    .filter((line) => !notes.includes(line))
    .join('\n')
    .replace(/^rg: /, '')
    .split(/\n\n/);
  throw new PatternError('invalid', `ripgrep refused the search: ${cause}`);
}

/** Ripgrep would not run with the caller's pattern or options. */
export class PatternError extends ToolError {}

async function runOnce(run: RipgrepRun, targets: string[], context: CallContext): Promise<void> {
  const { services, signal, warn } = context;
  const args = ['--no-config', ...run.flags, '--', ...targets];
  const launch = async (): Promise<Exit> => {
    try {
      const { rgPath } = await import('@vscode/ripgrep');
      const program = { command: rgPath, args, folder: run.folder, variables: services.get(variables) };
      return await services.get(launcher).run(program, recordReader(run.onRecord, warn), signal);
    } catch (error) {
      // Neither of these is ripgrep's fault, so neither may open the breaker that every search shares.
      if (!existsSync(run.folder)) throw new Interruption(`${run.folder} was removed during the search.`);
      if (messageOf(error).includes('E2BIG')) throw new ToolError('too_large', TOO_MANY_ARGUMENTS);
      throw new UpstreamFault(`ripgrep did not start: ${messageOf(error)}`);
    }
  };
  signal.throwIfAborted();
  const { exitCode, stderr } = await services.get(upstreams).call({ family: 'local', name: 'ripgrep' }, launch);
  signal.throwIfAborted();
  judge(exitCode, stderr, warn);
}

function batchesOf(files: string[]): string[][] {
  const batches: string[][] = [];
  let room = 0;
  for (const file of files) {
    if ((room -= file.length + 16) < 0) {
      batches.push([]);
      room = MAX_TARGET_CHARS;
    }
    batches.at(-1)!.push(`./${file}`);
  }
  return batches;
}

/** Runs ripgrep to its end, or until the call is cancelled. It prints paths that start with `./`. */
export async function runRipgrep(run: RipgrepRun, context: CallContext): Promise<void> {
  for (const targets of run.files ? batchesOf(run.files) : [['./']]) await runOnce(run, targets, context);
}

/** Throws if ripgrep refuses the flags. It searches only its empty standard input. */
export function checkFlags(folder: string, flags: string[], context: CallContext): Promise<void> {
  return runOnce({ folder, flags, onRecord: () => undefined }, ['-'], context);
}
