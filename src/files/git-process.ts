// Runs git so that a repository can neither choose a program to run nor be written to.
import { devNull } from 'node:os';
import { resolve } from 'node:path';
import type { CallContext } from '../platform/call-context.js';
import { Interruption, ToolError } from '../platform/errors.js';
import { findExecutables } from '../platform/executables.js';
import { launcher } from './launching/launcher.js';
import { pathWithin } from './location.js';

const MAX_OUTPUT_BYTES = 128 * 2 ** 20;
const SAFE_SETTINGS = [`core.hooksPath=${devNull}`, 'core.fsmonitor='];
/** The defaults that our reading of git's output rests on. */
const PLAIN_SETTINGS = [
  'core.quotePath=false',
  'diff.suppressBlankEmpty=false',
  'log.follow=false',
  'log.showRoot=true',
];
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
const PROMISOR_SETTING = '^(remote\\..*\\.promisor|extensions\\.partialclone)$';
const MISSING_OBJECT = /promisor remote|lazy fetching|unable to read|bad object|cannot read/i;
const LAYOUT_QUESTION = [
  ...['rev-parse', '--is-inside-work-tree', '--is-shallow-repository', '--show-cdup'],
  ...['--git-dir', '--git-path', 'objects', '--verify', '--quiet', 'HEAD'],
];

export type GitContext = Pick<CallContext, 'services' | 'signal' | 'caller'>;

export interface Outcome {
  isOk: boolean;
  /** Whether it was stopped at a limit, so that the output is only a start. */
  isCut: boolean;
  /** Whether it failed for want of something that a partial clone has not fetched. */
  lacksObjects: boolean;
  output: Buffer;
  complaint: string;
}

export interface Limits {
  bytes?: number;
  ms?: number;
}

/** The folders are absolute. */
interface Layout {
  top: string;
  objects: string;
  isShallow: boolean;
  /** Absent before the first commit. */
  head?: string;
  /** The names of the content filters that are set up, and turned off here. */
  filters: string[];
}

interface Setup {
  executable: string;
  folder: string;
  settings: string[];
  variables: NodeJS.ProcessEnv;
  context: GitContext;
  /** Whether it is a partial clone. */
  isPartial?: boolean;
}

export class Git {
  private constructor(
    private readonly setup: Setup,
    readonly layout: Layout,
  ) {}

  /** For a folder at any depth of a work tree. Undefined for any other folder. */
  static async open(folder: string, context: GitContext): Promise<Git | undefined> {
    const { environment } = context.services;
    const [executable] = await findExecutables(['git'], environment);
    if (!executable) throw new ToolError('unavailable', 'git is not on PATH. Install it, and restart the server.');
    const inherited = Object.entries(environment.variables).filter(
      ([name]) => !name.startsWith('GIT_') || KEPT_GIT_VARIABLE.test(name),
    );
    const variables: NodeJS.ProcessEnv = { ...Object.fromEntries(inherited), ...SAFE_VARIABLES };
    const setup: Setup = { executable, folder, settings: [...SAFE_SETTINGS, ...PLAIN_SETTINGS], variables, context };
    const [described, configured] = await Promise.all([
      attempt(setup, LAYOUT_QUESTION),
      attempt(setup, ['config', '--null', '--name-only', '--get-regexp', `${FILTER_SETTING}|${PROMISOR_SETTING}`]),
    ]);
    const [inside, shallow, up = '', own = '', objects = '', head] = described.output.toString().split('\n');
    if (!inside && !/not a git repository/i.test(described.complaint)) throw failure(described);
    if (inside !== 'true') return undefined;
    // No switch turns all filters off, so each is emptied by name.
    const keys = fieldsOf(configured.output).filter((key) => key.startsWith('filter.'));
    setup.isPartial = fieldsOf(configured.output).length > keys.length;
    for (const key of keys) {
      if (/[=\ufffd]/.test(key)) throw new ToolError('forbidden', `git's ${key} cannot be turned off. Rename it.`);
      setup.settings.push(`${key}=`);
    }
    const { gitIndex } = context.caller;
    if (gitIndex && pathWithin(resolve(folder, own), gitIndex)?.includes('/') === false)
      variables.GIT_INDEX_FILE = gitIndex;
    return new Git(setup, {
      top: resolve(folder, up),
      objects: resolve(folder, objects),
      isShallow: shallow === 'true',
      head: head || undefined,
      filters: keys.map((key) => key.slice('filter.'.length, key.lastIndexOf('.'))),
    });
  }

  get folder(): string {
    return this.setup.folder;
  }

  /** The same repository, from another of its folders, with more variables or for another call. */
  with(changes: Partial<Pick<Setup, 'folder' | 'variables' | 'context'>>): Git {
    const variables = { ...this.setup.variables, ...changes.variables };
    return new Git({ ...this.setup, ...changes, variables }, this.layout);
  }

  async run(args: string[], input?: string): Promise<Buffer> {
    const outcome = await this.attempt(args, input);
    if (!outcome.isOk) throw failure(outcome);
    return outcome.output;
  }

  /** For a command that fails to say "no": undefined then. */
  async ask(args: string[], input?: string): Promise<string | undefined> {
    const { isOk, output } = await this.attempt(args, input);
    return isOk ? output.toString().trim() : undefined;
  }

  /** For a command whose output is of use even if it does not end well. */
  attempt(args: string[], input?: string, limits?: Limits): Promise<Outcome> {
    return attempt(this.setup, args, input, limits);
  }
}

async function attempt(setup: Setup, args: string[], input?: string, limits: Limits = {}): Promise<Outcome> {
  const { executable: command, folder, settings, variables, context } = setup;
  const all = ['--no-pager', ...settings.flatMap((setting) => ['-c', setting]), ...args];
  const limit = new AbortController();
  const timer = limits.ms === undefined ? undefined : setTimeout(() => limit.abort(), limits.ms);
  const chunks: Buffer[] = [];
  let room = limits.bytes ?? MAX_OUTPUT_BYTES;
  const collect = (chunk: string): void => {
    if (room < 0) return;
    chunks.push(Buffer.from(chunk, 'latin1'));
    if ((room -= chunk.length) < 0) limit.abort();
  };
  const program = { command, args: all, folder, variables, input, encoding: 'latin1' } as const;
  const { exitCode, stderr } = await context.services
    .get(launcher)
    .run(program, collect, AbortSignal.any([context.signal, limit.signal]))
    .finally(() => clearTimeout(timer));
  context.signal.throwIfAborted();
  const isCut = limit.signal.aborted;
  if (exitCode === null && !isCut) throw new Interruption('git was killed before it finished.');
  const lacksObjects = exitCode !== 0 && setup.isPartial === true && MISSING_OBJECT.test(stderr);
  return {
    isOk: exitCode === 0 && !isCut,
    isCut,
    lacksObjects,
    output: Buffer.concat(chunks),
    complaint: stderr.trim(),
  };
}

/** The fields of output that ends each with a NUL. */
export function fieldsOf(output: Buffer): string[] {
  return output.toString().split('\0').slice(0, -1);
}

export function failure(outcome: Outcome): ToolError {
  if (outcome.isCut)
    return new ToolError('too_large', 'The diff is too large. Narrow it with path, or give a shorter range.');
  if (outcome.lacksObjects)
    return new ToolError(
      'not_found',
      'This partial clone lacks files of that diff. Run git diff on it once, which fetches them.',
    );
  return new ToolError('upstream', `git failed: ${outcome.complaint.replace(/^fatal: /gm, '') || 'it was stopped'}`);
}
