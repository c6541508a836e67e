// Runs git so that a repository can neither choose a program to run nor be written to.
import { execFile } from 'node:child_process';
import { devNull } from 'node:os';
import type { CallContext } from '../platform/call-context.js';
import { codeOf, ToolError } from '../platform/errors.js';

const MAX_OUTPUT_BYTES = 128 * 2 ** 20;
const SAFE_SETTINGS = [`core.hooksPath=${devNull}`, 'core.fsmonitor='];
const SAFE_VARIABLES = {
  GIT_OPTIONAL_LOCKS: '0',
  GIT_NO_LAZY_FETCH: '1',
  // Older versions know no switch for lazy fetches, but honour this list over any setting.
  GIT_ALLOW_PROTOCOL: '',
  LC_ALL: 'C',
};
/** The others, as a hook inherits them, would point git at another repository or index. */
const KEPT_GIT_VARIABLE = /^GIT_(?:CONFIG_|CEILING_DIRECTORIES$|EXEC_PATH$)/;
const FILTER_SETTING = '^filter\\..*\\.(clean|smudge|process|required)$';

interface Outcome {
  isOk: boolean;
  output: Buffer;
  complaint: string;
}

export class Git {
  readonly #settings = [...SAFE_SETTINGS];

  private constructor(
    private readonly executable: string,
    private readonly folder: string,
    private readonly context: CallContext,
  ) {}

  /** For a folder at any depth of a work tree. */
  static async open(executable: string, folder: string, context: CallContext): Promise<Git> {
    const git = new Git(executable, folder, context);
    const [inside, filters] = await Promise.all([
      git.#attempt(['rev-parse', '--is-inside-work-tree']),
      git.ask(['config', '--null', '--name-only', '--get-regexp', FILTER_SETTING]),
    ]);
    if (!inside.isOk && !/not a git repository/i.test(inside.complaint)) throw failure(inside);
    if (inside.output.toString().trim() !== 'true') {
      throw new ToolError('invalid', `${folder} is not in a git repository, so it has no diff. Give symbol_name.`);
    }
    // No switch turns all filters off, so each is emptied by name.
    for (const key of filters?.split('\0').filter(Boolean) ?? []) {
      if (/[=\ufffd]/.test(key)) throw new ToolError('forbidden', `git's ${key} cannot be turned off. Rename it.`);
      git.#settings.push(`${key}=`);
    }
    return git;
  }

  async run(args: string[], input?: string): Promise<Buffer> {
    const outcome = await this.#attempt(args, input);
    if (!outcome.isOk) throw failure(outcome);
    return outcome.output;
  }

  /** For a command that fails to say "no": undefined then. */
  async ask(args: string[], input?: string): Promise<string | undefined> {
    const { isOk, output } = await this.#attempt(args, input);
    return isOk ? output.toString().trim() : undefined;
  }

  #attempt(args: string[], input = ''): Promise<Outcome> {
    const { services, signal } = this.context;
    const inherited = Object.entries(services.environment.variables).filter(
      ([name]) => !name.startsWith('GIT_') || KEPT_GIT_VARIABLE.test(name),
    );
    const env = { ...Object.fromEntries(inherited), ...SAFE_VARIABLES };
    const all = ['--no-pager', '-C', this.folder, ...this.#settings.flatMap((setting) => ['-c', setting]), ...args];
    const options = { env, signal, encoding: 'buffer', maxBuffer: MAX_OUTPUT_BYTES, windowsHide: true } as const;
    return new Promise((resolve, reject) => {
      const child = execFile(this.executable, all, options, (error, output, complaint) => {
        if (signal.aborted) reject(signal.reason);
        else if (codeOf(error) === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER')
          reject(new ToolError('too_large', 'The diff is too large. Narrow it with path, or give a shorter range.'));
        else resolve({ isOk: !error, output, complaint: complaint.toString().trim() || (error?.message ?? '') });
      });
      // A command that fails early closes its input; its exit status tells why.
      child.stdin?.on('error', () => undefined).end(input);
    });
  }
}

function failure({ complaint }: Outcome): ToolError {
  if (/promisor remote|lazy fetching/.test(complaint))
    return new ToolError(
      'not_found',
      'This partial clone lacks files of that diff. Run git diff on it once, which fetches them.',
    );
  return new ToolError('upstream', `git failed: ${complaint.replace(/^fatal: /gm, '')}`);
}
