import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { Field, Flag, Kind, Use } from '../../../syntax/uses/facts.js';
import type { Handler, Walker } from '../../../syntax/uses/walker.js';
import { importFromPackage, openAround, setPackage } from '../../shared/package-uses.js';
import { isHeld } from '../../shared/typed/expressions.js';

/** An export, or an import of the members of a variable. */
function fromValue(
  [first, ...rest]: SyntaxNode[],
  as: SyntaxNode | '*' | undefined,
  isExport: boolean,
  walker: Walker,
): void {
  const target = rest.reduce(
    (holder, name) => walker.member(holder, name, Use.Import),
    walker.name(first!, Use.Import),
  );
  const name = as ?? rest.at(-1);
  if (name === '*')
    return isExport
      ? walker.setList(walker.container, Field.Bases, [
          ...walker.itemsOf(walker.get(walker.container, Field.Bases)),
          target,
        ])
      : openAround(target, walker);
  if (name)
    walker.setType(
      isExport ? walker.declare(Kind.Alias, name, name) : walker.declareLocal(Kind.Alias, name, name, Flag.Private),
      target,
    );
}

/** One statement may hold several paths, each with several selectors. */
export const importDeclaration: Handler = (node, walker) => {
  const isExport = node.type === 'export_declaration';
  const take = (names: SyntaxNode[], as?: SyntaxNode | '*'): void => {
    if (!names[0] || (typeof as === 'object' && as.text === '_')) return;
    if (isHeld(names[0], walker) || (isExport && walker.container)) fromValue(names, as, isExport, walker);
    else importFromPackage(names, as, walker);
  };
  let path: SyntaxNode[] = [];
  for (const part of node.children) {
    if (part.role === 'path') path.push(part);
    if (part.role === 'path' && part.next?.type === '.') continue;
    if (part.role === 'path') take(path);
    for (const each of part.role === 'path' ? [] : part.type === 'namespace_selectors' ? part.children : [part]) {
      if (each.type === 'namespace_wildcard') take(path, '*');
      else take([...path, each.field('name') ?? each], each.field('alias'));
    }
    path = [];
  }
};

/** In `package a; package b`, the names of `a` are in scope too. */
export const packageClause: Handler = (node, walker) => {
  const outer = walker.uses.package?.split('.') ?? [];
  if (outer.length > 0) walker.open(walker.module(`${outer.join('.')}.*`, node, ''));
  setPackage(node.field('name'), walker, outer);
  walker.visit(node.field('body'));
};
