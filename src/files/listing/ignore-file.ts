import { setFlagsFromString } from 'node:v8';

interface Rule {
  source: string;
  pattern: RegExp;
  /** A rule with a slash is matched against the path; any other, against the name at any depth. */
  isAnchored: boolean;
  onlyFolders: boolean;
  keeps: boolean;
}

const GLOB_TOKEN = /\\.|(?<=^|\/)\*\*(?:\/|$)|\*+|\[[!^]?\]?[^\]]*\]|./gs;

/** A rule with more wildcards than this can take years to fail on a long name. */
const MAX_BACKTRACKING_WILDCARDS = 3;

/** V8 takes the square of their number to compile alternatives. */
const RULES_A_PATTERN = 200;

/** As long as a path can be. A much longer one makes a regular expression that V8 will not run. */
export const MAX_GLOB_CHARS = 4096;

/** Git and ripgrep match bytes, so `?` is half of an `é`. */
export function asBytes(text: string): string {
  return /[^ -~]/.test(text) ? Buffer.from(text).toString('latin1') : text;
}

const literal = (character: string): string => character.replace(/[\\^$.*+?()[\]{}|]/, '\\$&');

function sourceOfClass(token: string): string {
  const negated = /^\[[!^]/.test(token);
  return `[${negated ? '^' : ''}${token.slice(negated ? 2 : 1, -1).replace(/[\\\]^]/g, '\\$&')}]`;
}

function sourceOfGlob(glob: string): string {
  let openBraces = 0;
  return glob.replace(GLOB_TOKEN, (token, offset: number) => {
    if (token === '**/') return '(?:.*/)?';
    if (token === '**' && offset === glob.length - 2 && (glob[offset - 1] ?? '/') === '/') return '.+';
    if (token[0] === '*') return '[^/]*';
    if (token === '?') return '[^/]';
    if (token[0] === '\\' && token.length > 1) return literal(token.slice(1));
    if (token[0] === '[' && token.length > 2) return sourceOfClass(token);
    if (token === '{' || token === '}') {
      openBraces += token === '{' ? 1 : -1;
      return token === '{' ? '(?:' : ')';
    }
    return token === ',' && openBraces > 0 ? '|' : literal(token);
  });
}

function parseRule(line: string): Rule[] {
  let glob = line.endsWith('\\ ') ? line : line.trimEnd();
  if (glob === '' || glob.startsWith('#') || glob.length > MAX_GLOB_CHARS) return [];
  const keeps = glob.startsWith('!');
  if (keeps) glob = glob.slice(1);
  const onlyFolders = glob.endsWith('/');
  if (onlyFolders) glob = glob.replace(/\\?\/$/, '');
  const isAnchored = glob.includes('/');
  const source = sourceOfGlob(asBytes(glob.replace(/^\//, '')));
  // Not set at start-up: a changed flag voids Node's code cache, which slows every later thread's start.
  if ((glob.match(/\*+|\{/g)?.length ?? 0) > MAX_BACKTRACKING_WILDCARDS) {
    setFlagsFromString('--enable-experimental-regexp-engine-on-excessive-backtracks');
  }
  try {
    return [{ source, pattern: new RegExp(`^${source}$`, 's'), isAnchored, onlyFolders, keeps }];
  } catch {
    // As in ripgrep, a malformed line costs only itself.
    return [];
  }
}

function anyOf(rules: Rule[]): (text: string) => boolean {
  const patterns: RegExp[] = [];
  for (let start = 0; start < rules.length; start += RULES_A_PATTERN) {
    const sources = rules.slice(start, start + RULES_A_PATTERN).map(({ source }) => source);
    patterns.push(new RegExp(`^(?:${sources.join('|')})$`, 's'));
  }
  return (text) => patterns.some((pattern) => pattern.test(text));
}

/**
 * One file of gitignore rules, in ripgrep's dialect (which adds `{a,b}`). It judges one entry and not its parents,
 * because a rule in another file may have kept a parent that this one ignores.
 */
export class IgnoreFile {
  readonly #folderLength: number;
  readonly #rules: Rule[];
  readonly #anyName: (name: string) => boolean;
  readonly #anyPath: (path: string) => boolean;

  /** `folder` is absolute, with forward slashes and a final one. */
  constructor(folder: string, text: string) {
    this.#folderLength = asBytes(folder).length;
    this.#rules = text.split(/\r?\n/).flatMap(parseRule).reverse();
    this.#anyName = anyOf(this.#rules.filter((rule) => !rule.isAnchored));
    this.#anyPath = anyOf(this.#rules.filter((rule) => rule.isAnchored));
  }

  /** True if the last matching rule ignores it, false if that keeps it. Give the path and name `asBytes`. */
  ignores(absolutePath: string, name: string, isFolder: boolean): boolean | undefined {
    const path = absolutePath.slice(this.#folderLength);
    if (!this.#anyName(name) && !this.#anyPath(path)) return undefined;
    const match = this.#rules.find(
      (rule) => (isFolder || !rule.onlyFolders) && rule.pattern.test(rule.isAnchored ? path : name),
    );
    return match && !match.keeps;
  }
}
