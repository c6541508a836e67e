// Which of a tool's fields a caller means. Models borrow names from the other tools that they know.
import { distance } from 'fastest-levenshtein';
import type { Tool } from './define-tool.js';
import { inputSchemaOf } from './input-schema.js';

/** Names for one thing, in lower case and without separators. A tool's own field is the first of a group that it has. */
const SYNONYMS = [
  ['symbolname', 'symbol', 'function', 'functionname', 'method', 'methodname', 'class', 'classname'],
  ['filepath', 'uri', 'path', 'paths', 'file', 'filename', 'targetfile', 'absolutepath', 'relativepath'],
  ['path', 'paths', 'datasource', 'datasources', 'directory', 'dir', 'folder', 'cwd', 'root', 'projectpath'],
  ['question', 'query', 'pattern', 'q', 'search', 'text', 'searchterm', 'searchtext', 'searchquery'],
  ['maxresults', 'limit', 'topk', 'numresults', 'headlimit'],
  ['depth', 'maxdepth', 'levels'],
  ['startline', 'linestart', 'fromline', 'firstline', 'start', 'from'],
  ['endline', 'lineend', 'toline', 'lastline', 'end', 'to'],
  ['line', 'linehint', 'linenumber'],
  ['caseinsensitive', 'ignorecase', 'i'],
  ['regex', 'isregex', 'useregex', 'regexp'],
];

/** Parts of a name that say which code is meant, or which results count. */
const SELECTS =
  /line|range|offset|page|path|file|folder|dir|glob|pattern|name|symbol|type|kind|lang|ext(?!ra)|clude|filter|only|ignore|case|word|branch|commit|^ref$|since|until|depth|scope|source|repo(?!rt)/i;

export const plainName = (name: string): string => name.replace(/[-_ ]/g, '').toLowerCase();

/** The field that `key` stands for: by the tool's own aliases, then by its spelling, then by its meaning. */
export function fieldMeantBy(tool: Tool, key: string): string | undefined {
  const { properties } = inputSchemaOf(tool);
  if (Object.hasOwn(properties, key)) return key;
  const known = new Map([
    ...Object.entries(tool.aliases ?? {}).map(([alias, field]) => [plainName(alias), field] as const),
    ...Object.keys(properties).map((field) => [plainName(field), field] as const),
  ]);
  const name = plainName(key);
  const names = [name, ...SYNONYMS.filter((group) => group.includes(name)).flat()];
  return names.map((each) => known.get(each)).find(Boolean);
}

/** Whether the caller would get a different answer than was asked for, were this unknown field ignored. */
export function mayChangeAnswer(tool: Tool, key: string): boolean {
  const name = plainName(key.slice(0, 60));
  const isMisspelt = (field: string): boolean => distance(name, plainName(field)) <= field.length / 4;
  return (
    SELECTS.test(name.replace('context', '')) ||
    SYNONYMS.some((group) => group.includes(name)) ||
    Object.keys(inputSchemaOf(tool).properties).some(isMisspelt)
  );
}
