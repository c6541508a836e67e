// Packages and namespaces that are named in the source, whatever folder a file is in.
import type { SyntaxNode } from '../../syntax/syntax-node.js';
import { type Expr, Field, Flag, Kind, Use } from '../../syntax/uses/facts.js';
import { within } from '../../syntax/uses/handlers.js';
import type { Walker } from '../../syntax/uses/walker.js';

/** Among the `names` of every file in a package or below it, so that the index can tell which packages exist. */
export const packageMark = (path: string): string => `@in ${path}`;

export function markPackage(segments: string[], walker: Walker): void {
  segments.forEach((_, at) => walker.nameId(packageMark(segments.slice(0, at + 1).join('.'))));
}

/** Puts the file's top-level names in a package. */
export function setPackage(name: SyntaxNode | undefined, walker: Walker, outer: string[] = []): void {
  const segments = [...outer, ...dottedNames(name).map(({ text }) => text)];
  walker.uses.package = segments.join('.');
  markPackage(segments, walker);
}

/** The names in `a.b.C`. */
export function dottedNames(node: SyntaxNode | undefined): SyntaxNode[] {
  return node?.firstChild ? node.children.flatMap(dottedNames) : node ? [node] : [];
}

/** Imports the last of `names` under its own name or another; with `*`, all that is in it. */
export function importFromPackage(names: SyntaxNode[], as: SyntaxNode | '*' | undefined, walker: Walker): void {
  const [first, last] = [names[0], names.at(-1)];
  if (!first || !last) return;
  // By convention a package is in lower case, so what follows is a type and its members.
  const firstType = names.findIndex(({ text }) => /^[A-Z]/.test(text));
  const count = firstType >= 0 ? firstType : names.length - Number(as !== '*');
  const path = names.slice(0, count).map(({ text }) => text);
  const isWholePackage = count === names.length;
  const specifier = [...path, ...(isWholePackage ? ['*'] : [])].join('.');
  // With no package, the path starts from a type that is in scope, as Scala allows.
  const isRelative = count === 0 && names.length + Number(as === '*') > 1;
  const start = isRelative ? walker.name(first, Use.Import) : walker.module(specifier, first, path.at(-1) ?? '');
  const members = names.slice(isRelative ? 1 : count);
  const target = members.reduce((holder, name) => walker.member(holder, name, Use.Import), start);
  if (as === '*') openAround(target, walker);
  else if (walker.container) walker.setType(walker.declareLocal(Kind.Alias, as ?? last, last), target);
  else walker.setType(walker.declare(Kind.Alias, as ?? last, last, Flag.Private), target);
}

/** A type keeps its bases where other scopes keep what they open, so an import in its body goes to the file. */
export function openAround(module: Expr, walker: Walker, isGlobal = false): void {
  const goesToFile = isGlobal || walker.get(walker.container, Field.Kind) === Kind.Type;
  within(goesToFile ? 0 : walker.container, walker, () => walker.open(module));
}
