import { spawn } from 'node:child_process';
import { once } from 'node:events';

const MAX_STDERR_CHARS = 1 << 16;

export interface Program {
  command: string;
  args: string[];
  folder: string;
  variables: NodeJS.ProcessEnv;
  input?: string;
  /** Of its output. With `latin1`, each character is one byte. */
  encoding?: 'utf8' | 'latin1';
}

export interface Exit {
  /** Null if it was killed. */
  exitCode: number | null;
  stderr: string;
}

export type OnOutput = (chunk: string) => void;

/** Runs a program to its end, or kills it at the signal. It rejects only if the program did not start. */
export async function runProgram(program: Program, onOutput: OnOutput, signal: AbortSignal): Promise<Exit> {
  const { command, args, folder: cwd, variables: env, input, encoding = 'utf8' } = program;
  const stdin = input === undefined ? 'ignore' : 'pipe';
  const child = spawn(command, args, { cwd, env, stdio: [stdin, 'pipe', 'pipe'], windowsHide: true });
  await once(child, 'spawn');
  // A program that fails early closes its input; its exit status tells why.
  child.stdin?.on('error', () => undefined).end(input);
  const kill = (): void => void child.kill('SIGKILL');
  if (signal.aborted) kill();
  signal.addEventListener('abort', kill);
  let stderr = '';
  child.stderr!.setEncoding('utf8').on('data', (chunk: string) => (stderr = (stderr + chunk).slice(-MAX_STDERR_CHARS)));
  child.stdout!.setEncoding(encoding).on('data', onOutput);
  const [exitCode] = await once(child, 'close').finally(() => signal.removeEventListener('abort', kill));
  return { exitCode, stderr };
}
