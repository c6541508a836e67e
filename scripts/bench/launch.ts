import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

export interface Launch {
  command: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
}

/** Runs a program to its end. It does not block, since a connection that closed meanwhile would be used again. */
export async function run({ command, args, cwd, env }: Launch): Promise<string> {
  return (await promisify(execFile)(command, args, { cwd, env, maxBuffer: Infinity })).stdout;
}
