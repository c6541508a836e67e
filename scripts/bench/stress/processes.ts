// What Linux tells of a process and those below it.
import { readdirSync, readFileSync } from 'node:fs';

export interface Process {
  pid: number;
  /** With the id, this names one process: ids are used again. */
  startedAt: string;
  command: string;
  megabytes: number;
}

/** Empty once the process has gone. */
function read(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

function describe(pid: number): Process | undefined {
  const [state, ...fields] = read(pid, 'stat').split(') ').at(-1)!.split(' ');
  if (!state || state === 'Z') return undefined;
  const megabytes = Number(/VmRSS:\s*(\d+)/.exec(read(pid, 'status'))?.[1] ?? 0) / 1024;
  return { pid, startedAt: fields[18]!, command: read(pid, 'cmdline').replaceAll('\0', ' '), megabytes };
}

/** The process itself comes first. Node starts its children from its main thread. */
export function treeOf(pid: number): Process[] {
  const children = read(pid, `task/${pid}/children`).split(' ').filter(Boolean).map(Number);
  return [describe(pid) ?? [], ...children.map(treeOf)].flat();
}

export const isRunning = ({ pid, startedAt }: Process): boolean => describe(pid)?.startedAt === startedAt;

export const openFilesOf = (pid: number): number => readdirSync(`/proc/${pid}/fd`).length;
