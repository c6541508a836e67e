// From SQLite's complaint to how to mend the statement.
import { closest } from 'fastest-levenshtein';
import { columnsOf, entitiesIn, ENTITY_NAMES, limits } from './schema.js';

export const TABLES = `The tables are ${ENTITY_NAMES.join(', ')}.`;
export const ONLY_SELECT = 'Only a SELECT runs, such as: SELECT path FROM files LIMIT 5';

function onMissingColumn(written: string, statement: string): string {
  const used = entitiesIn(statement);
  if (used.length === 0) return `Add a FROM clause. ${TABLES}`;
  const name = written.replace(/^.*\./, '').toLowerCase();
  const columns = used.flatMap(columnsOf);
  const holder = ENTITY_NAMES.find((entity) => !used.includes(entity) && columnsOf(entity).includes(name));
  const near = columns.find((column) => name.includes(column) || column.includes(name)) ?? closest(name, columns);
  const guess = written.startsWith('"')
    ? "Text goes in 'single quotes'."
    : holder
      ? `It is in ${holder}: JOIN ${holder} USING (repository, path).`
      : near === name
        ? 'Check which table it is taken from.'
        : `The nearest is ${near}.`;
  return [guess, ...used.map((entity) => `${entity} has: ${columnsOf(entity).join(', ')}.`)].join(' ');
}

const ADVICE: [RegExp, string][] = [
  [/no such table/, TABLES],
  [/ambiguous column/, 'Put its table before it, as in files.path.'],
  [/no such function/, "The functions are SQLite's, such as count, sum, avg, round, instr, substr and group_concat."],
  [/misuse of aggregate/, 'Filter on an aggregate with HAVING, after GROUP BY.'],
  [/too big/, 'A value may take 1 MB. Aggregate fewer rows into it.'],
  [/too many columns/, `Select at most ${limits.columns}.`],
  [/regular expression/, "REGEXP takes JavaScript's syntax."],
];

export function adviceOn(complaint: string, statement: string): string {
  const problem = complaint
    .replace(/^Failed to \w+ statement: (?:SQLite error: )?/, '')
    .replace(/ - should this be.*/, '');
  const column = /no such column: (.+)/.exec(problem)?.[1];
  const advice = column
    ? onMissingColumn(column, statement)
    : (ADVICE.find(([pattern]) => pattern.test(problem))?.[1] ??
      "The dialect is SQLite's: SELECT ... FROM ... WHERE ... GROUP BY ... ORDER BY ... LIMIT n. get_artifact_query_schema has examples.");
  return `${problem}. ${advice}`;
}
