// Which files can have rows that a statement reads. In a huge repository, that spares writing millions of others.
import { escapeRegex } from '../../files/bounded-regex.js';
import type { Snapshot } from '../../model/snapshot.js';
import type { FileRef } from '../../model/tree.js';

/** A string, a quoted name or a comment. */
const OPAQUE = /'((?:[^']|'')*)'|"(?:[^"]|"")*"|`(?:[^`]|``)*`|\[[^\]]*\]|(--[^\n]*|\/\*[^]*?(?:\*\/|$))/g;
const ONE_TABLE =
  /^select .*? from (\w+)(?: as)?(?: \w+)? where (.*?)(?: (?:group|having|window|order|limit) .*)?[ ;]*$/;
/** With these, `and` may not join conditions that must all hold. */
const NO_CONJUNCTION = /\b(?:or|between|case)\b/;
const CONDITION = /^(?:\w+\.)?(path|name)(?: ?==? ?| (like|glob) ?)'(\d+)'$/;
const WILDCARD = { like: /[%_]/, glob: /[*?[]/ };

/** For a snapshot, a test that passes every file whose rows may count. */
export type Narrowing = (index: Snapshot) => (file: FileRef) => boolean;

/** In lower case, without comments and what is in parentheses, and with a number in place of each string. */
function skeletonOf(statement: string): { skeleton: string; strings: string[] } | undefined {
  const strings: string[] = [];
  const standIn = (_: string, text?: string, comment?: string): string =>
    comment ? ' ' : text === undefined ? '""' : `'${strings.push(text.replaceAll("''", "'")) - 1}'`;
  let skeleton = statement.replace(OPAQUE, standIn).toLowerCase();
  if (skeleton.match(/\b(?:select|values|from)\b/g)?.length !== 2) return undefined;
  for (let before = ''; before !== skeleton;) [before, skeleton] = [skeleton, skeleton.replace(/\([^()]*\)/g, ' # ')];
  return { skeleton: skeleton.replace(/\s+/g, ' ').trim(), strings };
}

/** Undefined unless it is one SELECT from one table, whose rows must have a certain path, start of a path or name. */
export function narrowingOf(statement: string): Narrowing | undefined {
  const { skeleton = '', strings = [] } = skeletonOf(statement) ?? {};
  const [, table, where = ''] = ONE_TABLE.exec(skeleton) ?? [];
  for (const condition of NO_CONJUNCTION.test(where) ? [] : where.split(' and ')) {
    const [, column, operator, at] = CONDITION.exec(condition) ?? [];
    const text = strings[Number(at)] ?? '';
    if (column === 'path') {
      const [start = ''] = operator ? text.split(WILDCARD[operator as keyof typeof WILDCARD]) : [text];
      const pattern = new RegExp(`^${escapeRegex(start)}`, 'i');
      if (start) return () => (file) => pattern.test(file.path);
    } else if (column && !operator && table === 'symbols') {
      return (index) => {
        const defining = new Set(index.filesDefining(text));
        return (file) => defining.has(file);
      };
    }
  }
  return undefined;
}
