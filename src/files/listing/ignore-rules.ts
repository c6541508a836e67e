import { existsSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import type { Environment } from '../../platform/environment.js';
import { commonGitFolder, linkedGitFolder } from '../git-folders.js';
import { nameOf, parentPath, pathBelow } from '../paths.js';
import { asBytes, IgnoreFile } from './ignore-file.js';
import { type ProjectConfig, readProjectConfig } from './project-config.js';
import { PolledFiles, readSmallFile } from './small-files.js';
import { TrackedFiles } from './tracked-files.js';

/** Strongest first. Any rule of one kind beats every rule of the next, however deep. */
const RULE_FILES = ['.rgignore', '.ignore', '.gitignore'];
const FIRST_GIT_KIND = RULE_FILES.indexOf('.gitignore');

/** Names that, when they change, change what is listed around them. */
export const RULE_NAMES: ReadonlySet<string> = new Set([...RULE_FILES, '.git']);

/** The rule files in force in one folder: per kind (those above, then git's `exclude`), deepest first. */
export type FolderRules = readonly (readonly IgnoreFile[])[];

const NO_RULES: FolderRules = [[], [], [], []];

const withSlashes = (folder: string): string => `${folder.replaceAll(sep, '/').replace(/\/$/, '')}/`;

function foldersAbove(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [] : [...foldersAbove(parent), parent];
}

/** A second checkout of a repository. A submodule is not one. */
export function isWorktree(folder: string): boolean {
  const gitFolder = linkedGitFolder(folder);
  return gitFolder !== undefined && basename(dirname(gitFolder)) === 'worktrees';
}

/** `kept` by a `!` rule; `forced` if git's rules match it, but git tracks it or something in it. */
type Verdict = 'ignored' | 'kept' | 'forced';

/** The ignore rules of one tree, as ripgrep applies them when it is run there with `ripgrepFlags`. */
export class IgnoreRules {
  readonly project: ProjectConfig;
  /** The rules that reach the tree's top folder from above. */
  readonly inherited: FolderRules;
  readonly ripgrepFlags: string[];
  readonly #polled = new PolledFiles();
  /** By each repository's absolute folder, with forward slashes and a final one. */
  readonly #repositories = new Map<string, TrackedFiles>();
  readonly #inRepository: boolean;
  readonly #top: string;
  readonly #topBytes: string;
  readonly #projectRules: IgnoreFile;
  readonly #globalRules: IgnoreFile;

  constructor(top: string, environment: Environment, inherits: boolean) {
    this.#top = withSlashes(top);
    this.#topBytes = asBytes(this.#top);
    this.#inRepository = [...foldersAbove(top), top].some((folder) => existsSync(join(folder, '.git')));
    this.project = readProjectConfig(top, (path) => this.#polled.read(path));
    this.#projectRules = new IgnoreFile(withSlashes(top), this.project.ignore.join('\n'));
    this.#globalRules = new IgnoreFile(withSlashes(top), this.#readGlobalRules(environment));
    const inherited = inherits ? this.#rulesAbove(top) : undefined;
    this.inherited = inherited ?? NO_RULES;
    // Inside a repository, --no-require-git would let in the rules of an outer one, such as `*` in ~/.gitignore.
    this.ripgrepFlags = [
      ...(this.#inRepository ? [] : ['--no-require-git']),
      ...(inherited ? [] : ['--no-ignore-parent']),
    ];
  }

  /** Whether a file outside the watched folders had changed these rules by `askedAt`. */
  areOutdated(askedAt: number): boolean {
    return (
      this.#polled.haveChanged(askedAt) || [...this.#repositories.values()].some((tracked) => tracked.haveChanged())
    );
  }

  /** The rules inside `folder`, which holds `names`, given those of its parent. */
  enter(outer: FolderRules, folder: string, names: readonly string[], read = readSmallFile): FolderRules {
    if (!names.some((name) => RULE_NAMES.has(name))) return outer;
    const hasGit = names.includes('.git') && existsSync(join(folder, '.git'));
    const texts = RULE_FILES.map((name) => (names.includes(name) ? read(join(folder, name)) : undefined));
    if (hasGit) {
      const common = commonGitFolder(folder);
      texts.push(this.#polled.read(join(common, 'info', 'exclude')));
      this.#repositories.set(
        withSlashes(folder),
        new TrackedFiles(linkedGitFolder(folder) ?? join(folder, '.git'), common),
      );
    }
    return outer.map((files, kind) => {
      const kept = hasGit && this.#inRepository && kind >= FIRST_GIT_KIND ? [] : files;
      return texts[kind] ? [new IgnoreFile(withSlashes(folder), texts[kind]), ...kept] : kept;
    });
  }

  /** Undefined if no rule matches. `path` is from the tree's top folder. */
  judge(rules: FolderRules, path: string, isFolder: boolean, isInForcedFolder: boolean): Verdict | undefined {
    const bytes = asBytes(path);
    const absolutePath = this.#topBytes + bytes;
    const name = nameOf(bytes);
    if (this.#projectRules.ignores(absolutePath, name, isFolder)) return 'ignored';
    const inherits = isInForcedFolder && !this.#repositories.has(`${this.#top}${parentPath(path)}/`);
    const isIgnored =
      inherits ||
      (verdictOf(rules, absolutePath, name, isFolder) ?? this.#globalRules.ignores(absolutePath, name, isFolder));
    if (!isIgnored) return isIgnored === false ? 'kept' : undefined;
    // The other kinds of rule file are written for search tools, and so hide tracked files too.
    const isByGit = !verdictOf(rules.slice(0, FIRST_GIT_KIND), absolutePath, name, isFolder);
    return isByGit && this.#isTracked(this.#top + path) ? 'forced' : 'ignored';
  }

  #isTracked(absolutePath: string): boolean {
    for (let folder = parentPath(absolutePath); folder; folder = parentPath(folder)) {
      const tracked = this.#repositories.get(`${folder}/`);
      if (tracked) return tracked.has(pathBelow(folder, absolutePath));
    }
    return false;
  }

  /** Undefined if they ignore the tree itself: whoever names it wants to see inside. */
  #rulesAbove(top: string): FolderRules | undefined {
    const steps = [...foldersAbove(top), top];
    let rules = NO_RULES;
    let isIgnored = false;
    for (const [depth, folder] of steps.slice(0, -1).entries()) {
      rules = this.enter(rules, folder, [...RULE_NAMES], (path) => this.#polled.read(path));
      const next = steps[depth + 1]!;
      const path = asBytes(withSlashes(next)).slice(0, -1);
      isIgnored ||= verdictOf(rules, path, nameOf(path), true) === true;
      if (existsSync(join(next, '.git'))) isIgnored = false;
    }
    return isIgnored ? undefined : rules;
  }

  #readGlobalRules({ homeFolder, variables }: Environment): string {
    const gitFolder = join(variables.XDG_CONFIG_HOME || join(homeFolder, '.config'), 'git');
    const named = [join(homeFolder, '.gitconfig'), join(gitFolder, 'config')]
      .map((path) => this.#polled.read(path)?.match(/^\s*excludesfile\s*=\s*"?\s*(\S+?)\s*"?\s*$/im)?.[1])
      .find(Boolean);
    return this.#polled.read(named?.replace(/^~/, () => homeFolder) ?? join(gitFolder, 'ignore')) ?? '';
  }
}

function verdictOf(rules: FolderRules, absolutePath: string, name: string, isFolder: boolean): boolean | undefined {
  for (const files of rules) {
    for (const file of files) {
      const verdict = file.ignores(absolutePath, name, isFolder);
      if (verdict !== undefined) return verdict;
    }
  }
  return undefined;
}
