/** What the request thread and the pattern worker say to each other. */

export interface Shape {
  /** As ast-grep takes it: the pattern, or the pattern within the code that makes it parse. */
  matcher: { context: string; selector: string };
  /** Texts that every match holds. */
  names: string[];
  /** Likewise, but in some languages they may be in any case. */
  keywords: string[];
}

/** The pattern's shape in a language, or why it has none. */
export type Compiled = Shape | { fault: string };

export interface SourceFile {
  path: string;
  language: string;
  text: string;
  /** The first and last lines of the functions that need not be parsed if they lack a name. In order, and apart. */
  functions: [first: number, last: number][];
}

export interface FoundMatch {
  line: number;
  endLine: number;
  /** Only the start of a long one. */
  text: string;
}

export interface Tasks {
  compile(task: { pattern: string; language: string }): Promise<Compiled>;
  /** For each file, its matches in order. */
  match(task: { pattern: string; files: SourceFile[] }): Promise<FoundMatch[][]>;
}

export function mayHold(text: string, { names, keywords }: Shape): boolean {
  return names.every((name) => text.includes(name)) && keywords.every((word) => new RegExp(word, 'i').test(text));
}
