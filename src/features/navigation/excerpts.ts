import { realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Finding, Place, Range } from '../../lsp/navigator.js';
import type { SourceLines } from '../../lsp/source-lines.js';
import type { CallContext } from '../../platform/call-context.js';
import { roots } from '../../sources/roots.js';
import { isCredentialPath } from '../../files/credential-files.js';
import { pathWithin, type Root } from '../../files/location.js';
import { lineWindow } from '../../files/numbered-source.js';
import { withoutHiddenLiterals } from './hover-literals.js';

const LINE_WIDTH = 160;

// Where the bundled servers find packages and standard libraries.
const LIBRARY_FOLDER = /\/(node_modules|site-packages|dist-packages|lib(64)?\/python3[.\d]*t?|Python3\d*\/Lib)\//;

export interface Excerpt {
  /** Absolute; or from the root, where the tool's contract says so. */
  uri: string;
  /** From the root, if it lies within; else absolute. */
  path: string;
  range: Range;
  /** Absent for a file that may not be shown. */
  content?: string;
  displayRange?: { startLine: number; endLine: number };
  /** The one line that holds the name. */
  text?: string;
  isDefinition?: boolean;
  /** Why it is only possible. */
  guess?: string;
}

/** Shows the source at a place. A repository can point a server at any file, so each one is checked here. */
export class Excerpts {
  readonly #verdicts = new Map<string, boolean>();

  constructor(
    private readonly root: Root,
    private readonly lines: SourceLines,
    private readonly context: CallContext,
  ) {}

  /** From the root, if it lies within. */
  pathOf(path: string): string {
    return pathWithin(this.root.path, path) ?? path;
  }

  isLibrary(path: string): boolean {
    const relativePath = pathWithin(this.root.path, path);
    return relativePath === undefined || LIBRARY_FOLDER.test(`/${relativePath}`);
  }

  mayShow(path: string): boolean {
    if (!this.#verdicts.has(path)) this.#verdicts.set(path, this.#judge(path));
    return this.#verdicts.get(path)!;
  }

  /** What may be shown of a hover that was made from these files. */
  hover(text: string, paths: string[]): Promise<string> {
    return withoutHiddenLiterals(text, paths, this.root, this.context);
  }

  lineAt({ path, range: { start } }: Place): string | undefined {
    const line = this.mayShow(path) ? this.lines.of(path)[start.line] : undefined;
    if (line === undefined) return undefined;
    const text = line.trimStart();
    return lineWindow(text.trimEnd(), { around: start.character - line.length + text.length, width: LINE_WIDTH, path });
  }

  of({ path, range, ...verdicts }: Finding, contextLines: number): Excerpt {
    const excerpt = { uri: path, path: this.pathOf(path), range, ...verdicts };
    const text = this.lineAt({ path, range });
    if (text === undefined) return excerpt;
    const lines = this.lines.of(path);
    const { line, character } = range.start;
    const startLine = Math.max(0, line - contextLines) + 1;
    const endLine = Math.min(lines.length, line + contextLines + 1);
    const content = lines.slice(startLine - 1, endLine).map((source, offset) => {
      const isTarget = startLine + offset === line + 1;
      const shown = lineWindow(source, { around: isTarget ? character : 0, path });
      return `${isTarget ? '>' : ' '}${String(startLine + offset).padStart(4)}| ${shown}`;
    });
    return { ...excerpt, text, content: content.join('\n'), displayRange: { startLine, endLine } };
  }

  /** The roots' own files; outside them, libraries, and whatever the server of a trusted project names. */
  #judge(path: string): boolean {
    let real: string;
    try {
      real = realpathSync.native(path);
    } catch {
      return false;
    }
    const { services, caller } = this.context;
    if (dirname(real) === services.environment.configFolder) return false;
    const within = (root: Root): string | undefined => pathWithin(root.path, real);
    const relativePath = within(this.root) ?? services.get(roots).visibleTo(caller).map(within).find(Boolean);
    if (relativePath !== undefined) return !isCredentialPath(relativePath);
    const slashed = real.replaceAll('\\', '/');
    return !isCredentialPath(slashed) && (this.root.trusted || LIBRARY_FOLDER.test(slashed));
  }
}
