// The disk and the system can fail any call at any point, so their errors are dealt with here and not at each read.
import { codeOf, type ErrorKind, Interruption, messageOf, ToolError } from './errors.js';

const MAX_RUNS = 3;

/** Each path was checked before it was used, so these mean that it changed in between. */
const CHANGED_PATH_CODES = new Set(['ENOENT', 'ENOTDIR', 'EISDIR', 'ESTALE']);

const OLD_SYSTEM = 'Text search and reading work. For the rest, run code-research in a container or on a newer system.';

const EXPLANATIONS: [codes: string[], kind: ErrorKind, cause: string, advice: string][] = [
  [['ENOSPC', 'EDQUOT', 'EFBIG'], 'unavailable', 'The disk is full', 'Free some space, then call again.'],
  [['EROFS'], 'unavailable', 'A folder is read-only', 'Set CODE_RESEARCH_HOME to one that can be written.'],
  [['EACCES', 'EPERM'], 'forbidden', "The server's user lacks a permission", "Check the file's permissions."],
  [['EMFILE', 'ENFILE', 'ENOMEM', 'EAGAIN'], 'unavailable', 'The system is short of resources', 'Call again shortly.'],
  [['EIO'], 'unavailable', 'The disk failed', 'Check it, then call again.'],
  [['ENAMETOOLONG', 'E2BIG'], 'too_large', 'A path or a list is too long for the system', 'Send a shorter one.'],
];

/** A `ToolError` for a system error that has a known cause. Any other error is returned as it is. */
export function explained(error: unknown): unknown {
  const code = codeOf(error) ?? '';
  // By its text, since a worker's error arrives without its code.
  const glibc = /version `GLIBC_([\d.]+)' not found/.exec(messageOf(error))?.[1];
  if (glibc)
    return new ToolError('unavailable', `The index needs glibc ${glibc}, which this system lacks. ${OLD_SYSTEM}`);
  if (CHANGED_PATH_CODES.has(code)) return new Interruption(`A file changed during the call (${messageOf(error)}).`);
  const [, kind, cause, advice] = EXPLANATIONS.find(([codes]) => codes.includes(code)) ?? [];
  return kind ? new ToolError(kind, `${cause} (${messageOf(error)}). ${advice}`, { cause: error }) : error;
}

/** Runs a read-only action, and again after an `Interruption`. */
export async function despiteInterruptions<Result>(action: () => Promise<Result>): Promise<Result> {
  for (let run = 1; ; run++) {
    try {
      return await action();
    } catch (error) {
      const known = explained(error);
      if (!(known instanceof Interruption) || run === MAX_RUNS) throw known;
    }
  }
}
