import type { Command } from 'commander';
import { codeOf, messageOf } from '../platform/errors.js';

export const JSON_OPTION = ['--json', 'print JSON'] as const;
export const TOOLSET_OPTION = [
  '--toolset <names>',
  'core (default), research, smart, tool-api, all, or tool names, with commas',
] as const;

/** An answer goes to stdout. A failure goes to stderr, and sets the exit code. */
export function print(text: string, isError = false): void {
  if (isError) process.exitCode = 1;
  (isError ? process.stderr : process.stdout).write(`${text}\n`);
}

export async function runProgram(program: Command, args: string[]): Promise<void> {
  process.stdout.on('error', (error) => {
    // A reader such as `head` has seen enough.
    if (codeOf(error) !== 'EPIPE') throw error;
  });
  await program.parseAsync(args, { from: 'user' }).catch((error: unknown) => print(`Error: ${messageOf(error)}`, true));
}

/** Lines up each column but the last. */
export function table(rows: string[][]): string {
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widthOf(column)))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}
