// What a model reads of a file.
import { type FileFacts, qualifiedName } from '../../syntax/facts.js';
import { subjectOfPath } from '../../syntax/terms/subject.js';
import { type FileRole, roleOfFile } from '../../files/roles.js';
import { isMember, unitsOfLines } from '../../syntax/terms/units.js';
import { splitWords } from '../../syntax/terms/words.js';
import { splitLines } from '../../files/text.js';

/** Part of each store's identity. Raise it when the texts change. */
export const TEXTS_VERSION = 1;

const MAX_TEXT_CHARS = 800;
/** The longest units stand for the file; the rest are found by their words. */
const MAX_UNITS_PER_FILE = 60;
const MIN_UNIT_CHARS = 60;
const EMBEDDED_ROLES: FileRole[] = ['source', 'legacy', 'tooling', 'example', 'docs'];

export interface UnitText {
  unit: number;
  text: string;
}

/** Models know words better than identifiers and punctuation. */
const asWords = (text: string): string => splitWords(text).join(' ');

export function unitTexts(path: string, source: string, { symbols }: Pick<FileFacts, 'symbols'>): UnitText[] {
  if (!EMBEDDED_ROLES.includes(roleOfFile(path, source))) return [];
  const lines = splitLines(source);
  const bodies = new Map<number, { text: string; chars: number }>();
  unitsOfLines(symbols, lines.length).forEach((unit, position) => {
    const line = lines[position]!.trim();
    const { text = '', chars = 0 } = bodies.get(unit) ?? {};
    bodies.set(unit, { text: text.length < MAX_TEXT_CHARS ? `${text} ${line}` : text, chars: chars + line.length });
  });
  const isWorthIt = (unit: number, chars: number): boolean => {
    const symbol = symbols[unit - 1];
    return symbol ? !isMember(symbol) && symbol.kind !== 'test' && chars > 0 : chars >= MIN_UNIT_CHARS;
  };
  return [...bodies]
    .filter(([unit, { chars }]) => isWorthIt(unit, chars))
    .sort(([, a], [, b]) => b.chars - a.chars)
    .slice(0, MAX_UNITS_PER_FILE)
    .map(([unit, { text }]) => {
      const title = `${subjectOfPath(path)} ${symbols[unit - 1] ? qualifiedName(symbols, unit - 1) : ''}`;
      return { unit, text: `${asWords(title)}: ${asWords(text.slice(0, MAX_TEXT_CHARS))}` };
    });
}
