// A component is named after its file. Facts are shared by content, so they hold a stand-in for that name.
import { nameOf, parentPath } from '../../files/paths.js';
import { Field, type FileUses } from './facts.js';

/** An identifier in every language that has components. */
export const FILE_NAME = '__file_name__';

/** `StarBadge` for `star-badge`. */
export const pascalCase = (name: string): string =>
  name.replace(/(?:^|[^\p{L}\p{N}]+)([\p{L}\p{N}]?)/gu, (_, letter: string) => letter.toUpperCase());

export function componentNameOf(path: string): string {
  const stem = nameOf(path).replace(/(?:\.(?:client|server|global))?\.\w+$/, '');
  // A view must not hide its model, which often has the same name.
  if (path.endsWith('.cshtml')) return `${nameOf(parentPath(path))}_${stem}`;
  if (path.endsWith('.razor')) return stem;
  const name = stem.toLowerCase() === 'index' ? nameOf(parentPath(path)) || stem : stem;
  return pascalCase(name) || stem;
}

/** The facts as they are at a path. */
export function withFileName(uses: FileUses, path: string): FileUses {
  const standIn = uses.names.indexOf(FILE_NAME);
  if (standIn < 0) return uses;
  const name = componentNameOf(path);
  const names = uses.names.includes(name) ? uses.names : [...uses.names, name];
  const id = names.indexOf(name);
  const declarations = uses.declarations.map((value, at) =>
    at % Field.Count === Field.Name && value === standIn ? id : value,
  );
  return { ...uses, names, declarations };
}
