import { type ChildProcessWithoutNullStreams, spawn as spawnDirectly } from 'node:child_process';
import { join } from 'node:path';

const KEPT_STDERR_CHARS = 400;
const isWindows = process.platform === 'win32';

export interface Launch {
  command: string;
  args: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
}

export interface ServerProcess {
  child: ChildProcessWithoutNullStreams;
  /** Says how it ended, with the last of its stderr. */
  ended: Promise<string>;
  /** Kills it and all that it started. */
  kill(): void;
}

export async function startProcess({ command, args, cwd, env }: Launch): Promise<ServerProcess> {
  // cross-spawn launches the .cmd shims that package managers install on Windows.
  const spawn = isWindows ? (await import('cross-spawn')).default : spawnDirectly;
  const child = spawn(command, args, { cwd, env, detached: !isWindows, windowsHide: true });
  const { stdin, stderr } = child as ChildProcessWithoutNullStreams;
  const kill = child.pid === undefined ? () => undefined : isWindows ? treeKiller(child, env) : groupKiller(child.pid);
  let lastWords = '';
  stdin.on('error', () => undefined);
  stderr.setEncoding('utf8').on('data', (text: string) => (lastWords = (lastWords + text).slice(-KEPT_STDERR_CHARS)));
  const ended = new Promise<string>((resolve) => {
    child.once('error', (error) => resolve(`could not be started (${error.message})`));
    child.once('exit', (code, signal) => {
      kill();
      // Its last output may still be in the pipe.
      setImmediate(() => {
        const words = lastWords.trim().replace(/\s+/g, ' ');
        resolve(`${signal ? `was ended by ${signal}` : `exited with code ${code}`}${words && ` (${words})`}`);
      });
    });
  });
  return { child: child as ChildProcessWithoutNullStreams, ended, kill };
}

/**
 * A shell waits on a pipe from this process and then kills the server's process group. The system closes that pipe
 * however this process ends, so not even SIGKILL leaves a descendant behind.
 */
function groupKiller(group: number): () => void {
  const guard = spawnDirectly('/bin/sh', ['-c', 'read _; kill -s KILL -- "-$0"', String(group)], {
    cwd: '/',
    env: {},
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  guard.on('error', () => undefined);
  return () => void guard.stdin.destroy();
}

function treeKiller(child: { pid?: number; exitCode: number | null }, env: NodeJS.ProcessEnv): () => void {
  const taskkill = join(env.SystemRoot ?? env.SYSTEMROOT ?? 'C:\\Windows', 'System32', 'taskkill.exe');
  return () => {
    if (child.exitCode !== null) return;
    spawnDirectly(taskkill, ['/pid', String(child.pid), '/t', '/f'], { stdio: 'ignore', windowsHide: true }).on(
      'error',
      () => undefined,
    );
  };
}
