/** What a package's or a build's own file declares. Paths in it start at its folder. */
export interface Manifest {
  /** Absent if it declares no package, as at the top of a workspace. */
  name?: string;
  version?: string;
  description?: string;
  /** Whether it is not for publishing. */
  isPrivate?: boolean;
  /** What it needs at run time. */
  dependencies?: string[];
  devDependencies?: string[];
  /** All that it asks for, in any group, each with its range of versions or an empty one. */
  requires?: Map<string, string>;
  /** Dependencies that its code knows by another name, to their own. */
  renamed?: Map<string, string>;
  /** Whether it lists the packages of a workspace. */
  hasMembers?: boolean;
  /** The name that code imports it by, and its root file, whether or not that exists. */
  library?: Entry;
  /** npm's maps from subpaths and from `#` names to files, with their conditions. */
  subpaths?: { exports: unknown; imports: unknown };
  /** The namespaces that it opens in each of its files. */
  usings?: string[];
  commands?: Entry[];
  /** What other code imports it by. */
  exports?: Entry[];
  tool: string;
  /** The command lines that build, test and check it. */
  tasks: string[];
  /** What its `test` task runs. */
  testScript?: string;
}

/** A way in, which a file or an import specifier may locate. */
export interface Entry {
  name: string;
  file?: string;
  specifier?: string;
}

export interface ManifestPlace {
  fileName: string;
  folderName: string;
  /** False at the root. */
  isNested: boolean;
  /** Whether a file is in the manifest's folder or one above it. */
  hasAround(fileName: string): boolean;
  /** The files below the manifest's folder whose paths from there match. */
  filesMatching(pattern: RegExp): string[];
}

export interface ManifestKind {
  ecosystem: string;
  fileName: RegExp;
  /** The languages of the files that its packages are made of. */
  languages: string[];
  /** May throw on a malformed file. */
  read(text: string, place: ManifestPlace): Manifest;
}

type Fields = Record<string, unknown>;

/** A parsed value at a path of keys, whatever shape the file really has. */
export function valueAt(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((holder, key) => fieldsAt(holder)[key], value);
}

export function fieldsAt(value: unknown, ...keys: string[]): Fields {
  const found = valueAt(value, ...keys);
  return typeof found === 'object' && found !== null ? (found as Fields) : {};
}

export function textAt(value: unknown, ...keys: string[]): string | undefined {
  const found = valueAt(value, ...keys);
  return typeof found === 'string' && found ? found : undefined;
}

export function textsAt(value: unknown, ...keys: string[]): string[] {
  return [valueAt(value, ...keys)].flat().filter((each) => typeof each === 'string');
}

export const keysAt = (value: unknown, ...keys: string[]): string[] => Object.keys(fieldsAt(value, ...keys));

/** The first group of every match, for manifests that are programs and have no parser but their language. */
export function captured(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].flatMap((match) => match[1] ?? []);
}

const USUAL_TASKS = [
  /^(?:build|compile)$/,
  /^(?:tests?|spec)$/,
  /^(?:lint|check)$/,
  /^type-?check$/,
  /^(?:start|dev)$/,
];

/** Of a project's named tasks, those that a newcomer runs first, each after its runner. */
export function usualTasks(runner: string, names: string[]): string[] {
  const usual = USUAL_TASKS.flatMap((pattern) => names.find((name) => pattern.test(name)) ?? []);
  return usual.map((name) => `${runner} ${name}`);
}
