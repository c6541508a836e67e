// A notebook as a script. Each line of a cell stands on the line of the file that holds it, and all else is blank.

const NOTEBOOK = /^\s*\{\s*"(?:cells|metadata|nbformat\w*|worksheets)"\s*:/;
const TOKEN = /["{}[\]\n]/g;
/** A cell magic that hands the cell to another program. */
const FOREIGN_CELL = /^\s*%%(?!time|capture|prun|debug)/;

interface Cell {
  type?: string;
  /** Each with the line that it is on, from 0. */
  strings: [line: number, text: string][];
}

/** Without a pattern, which would overflow the stack on an image. */
function stringEnd(json: string, open: number): number {
  for (let at = json.indexOf('"', open + 1); at >= 0; at = json.indexOf('"', at + 1)) {
    let slashes = 0;
    while (json[at - 1 - slashes] === '\\') slashes++;
    if (slashes % 2 === 0) return at + 1;
  }
  return json.length;
}

function decoded(literal: string): string {
  try {
    return JSON.parse(literal);
  } catch {
    return literal;
  }
}

/** A scan gives the lines that `JSON.parse` would lose, and reads a notebook that a merge has broken. */
function cellsIn(json: string): Cell[] {
  const cells: Cell[] = [];
  /** For each open object or list, its latest key. */
  const keys: string[] = [];
  let line = 0;
  TOKEN.lastIndex = 0;
  for (let match; (match = TOKEN.exec(json));) {
    const [token] = match;
    // Version 3 has its cells one level down, in worksheets.
    const depth = keys.length - (keys[0] === 'worksheets' ? 2 : 0);
    const isInCells = keys[keys.length - depth] === 'cells';
    if (token === '\n') line++;
    else if (token === '{' || token === '[') {
      if (isInCells && depth === 2) cells.push({ strings: [] });
      keys.push('');
    } else if (token !== '"') keys.pop();
    else {
      const end = (TOKEN.lastIndex = stringEnd(json, match.index));
      const key = isInCells ? keys[keys.length - depth + 2] : undefined;
      const [cell, literal] = [cells.at(-1), json.slice(match.index, end)];
      if (/^\s*:/.test(json.slice(end, end + 9))) keys[keys.length - 1] = decoded(literal);
      else if (cell && key === 'cell_type') cell.type = decoded(literal);
      else if (cell && (key === 'source' || key === 'input')) cell.strings.push([line, decoded(literal)]);
    }
  }
  return cells;
}

/** Prose becomes comments. Where one line of the file holds several, they push those after them down. */
export function cellsAsSource(text: string): string {
  if (!NOTEBOOK.test(text)) return text;
  const lines: string[] = [];
  for (const { type, strings } of cellsIn(text)) {
    const isCode = type === 'code' && !FOREIGN_CELL.test(strings[0]?.[1] ?? '');
    // A blank line keeps prose from being the comment of the next cell's first function.
    if (lines.length > 0) lines.push('');
    let unended = '';
    strings.forEach(([line, string], position) => {
      while (lines.length < line) lines.push('');
      const parts = (unended + string).split(/\r?\n/);
      unended = parts.pop()!;
      if (unended && position === strings.length - 1) parts.push(unended);
      for (const part of parts) lines.push(isCode ? part : `# ${part}`.trimEnd());
    });
  }
  return lines.map((line) => `${line}\n`).join('');
}
