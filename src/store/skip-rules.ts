import { nameOf } from '../files/paths.js';
import { builtInLanguage } from '../languages/all.js';

export const DEPENDENCY_FOLDERS = ['node_modules', 'bower_components', 'site-packages'];
const DEPENDENCY_FOLDER = new RegExp(`(^|/)(${DEPENDENCY_FOLDERS.join('|')})(/|$)`);
const LOCK_FILE = /\.lock$|^(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|packages\.lock\.json|go\.sum)$/;
// The English catalogue holds every message; the others repeat it in words that no question about code uses.
const TRANSLATIONS = /\.(po|xlf|xliff)$/;
const IN_ENGLISH = /(^|[/._-])en[/._-]/;
const DRAWING_OR_MAP = /\.(svg|[cm]?js\.map|ts\.map|css\.map)$/;
const PROSE_FILE = /\.(md|mdx|markdown|txt|rst|adoc|ipynb)$/i;
const MINIFIED_MIN_CHARS = 10_000;
const MINIFIED_LINE_CHARS = 1000;
/** A long stretch without the punctuation of code: an image, a path of a drawing, a table of numbers. */
const EMBEDDED_DATA = /(?<![^(){};\n])[^(){};\n]{200,}/g;

/** Whether a file's name says that it is in a programming language which a built-in grammar reads. */
export function isNamedAsSource(path: string): boolean {
  const language = builtInLanguage(path);
  return language !== undefined && !('scan' in language);
}

/** Source may be larger than data. A header of that size is a generated table. */
export function maxParsedBytes(path: string): number {
  return (isNamedAsSource(path) && !path.endsWith('.h') ? 4 : 2) * 2 ** 20;
}

/** Whether `path` is in installed packages that no ignore rule hides. `top` is the indexed folder. */
export function isDependency(path: string, top: string): boolean {
  return DEPENDENCY_FOLDER.test(path.slice(top.length));
}

/** Why a file is not worth indexing, where its path tells. */
export function reasonToSkipPath(path: string, top: string): string | undefined {
  return isDependency(path, top) ? 'installed package' : reasonToSkipKind(path);
}

/** Why a file of this kind has no symbols worth knowing, wherever it lies. */
export function reasonToSkipKind(path: string): string | undefined {
  if (TRANSLATIONS.test(path) && !IN_ENGLISH.test(path)) return 'translation';
  if (DRAWING_OR_MAP.test(path)) return 'generated data';
  return LOCK_FILE.test(nameOf(path)) ? 'lock file' : undefined;
}

function hasLongLines(text: string): boolean {
  if (text.length < MINIFIED_MIN_CHARS) return false;
  let at = -1;
  for (let lines = 1; lines * MINIFIED_LINE_CHARS < text.length; lines++) {
    at = text.indexOf('\n', at + 1);
    if (at < 0) return true;
  }
  return false;
}

/** Judged by the mean line. Data that a source file embeds does not count, and so does not cost it its outline. */
export function isMinified(path: string, text: string): boolean {
  if (PROSE_FILE.test(path) || !hasLongLines(text)) return false;
  return !isNamedAsSource(path) || hasLongLines(text.replace(EMBEDDED_DATA, ''));
}
