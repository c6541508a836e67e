import { execFile } from 'node:child_process';
import { dirname } from 'node:path';
import { promisify } from 'node:util';

const LOOKUP_TIMEOUT_MS = 1500;

async function ourServerOn(port: number): Promise<string> {
  const response = await fetch(`http://127.0.0.1:${port}/health`, {
    signal: AbortSignal.timeout(LOOKUP_TIMEOUT_MS),
    redirect: 'error',
  });
  const { name, version, pid } = (await response.json()) as Record<string, unknown>;
  if (name !== 'code-research') throw new Error('another program');
  return `code-research ${String(version)} (pid ${String(pid)}). Add folders to it with "code-research up", end it with "code-research stop", or`;
}

async function programOn(port: number): Promise<string> {
  const [command, args, pattern]: [string, string[], RegExp] =
    process.platform === 'linux'
      ? ['ss', ['-ltnpH', `sport = :${port}`], /"(?<name>[^"]+)",pid=(?<pid>\d+)/]
      : ['lsof', ['-nP', `-iTCP:${port}`, '-sTCP:LISTEN', '-Fpc'], /^p(?<pid>\d+)\nc(?<name>.+)/];
  // Away from the project, where Windows would look for the program first.
  const options = { cwd: dirname(process.execPath), timeout: LOOKUP_TIMEOUT_MS, windowsHide: true };
  const { stdout } = await promisify(execFile)(command, args, options);
  const holder = pattern.exec(stdout)?.groups;
  if (!holder) throw new Error('not visible to this user');
  return `another program, ${holder.name} (pid ${holder.pid}). End it, or`;
}

export async function describeTakenPort(port: number): Promise<string> {
  const holder = await ourServerOn(port)
    .catch(() => programOn(port))
    .catch(() => 'another program, which is not code-research. End it, or');
  return `Port ${port} is held by ${holder} choose another port with --port or CODE_RESEARCH_PORT.`;
}
