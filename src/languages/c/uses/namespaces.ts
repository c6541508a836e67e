// Namespaces, `using` and `#include`.
import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, Field, Kind, NOTHING, Use } from '../../../syntax/uses/facts.js';
import { within } from '../../../syntax/uses/handlers.js';
import type { Handlers, Walker } from '../../../syntax/uses/walker.js';
import { declareName, isInCode, UNNAMED } from './declarations.js';
import { unlisted } from './macros.js';
import { pathOf, STANDARD_NAMESPACE } from './types.js';

/** The blocks of one namespace in a file are one declaration, so that they share what has no linkage. */
function namespaceBlock(name: SyntaxNode, node: SyntaxNode, walker: Walker): number {
  const key = `@namespace ${walker.container} ${name.text}`;
  let file = walker.locals.frame;
  while (file.parent) file = file.parent;
  const block = file.find(key)?.value ?? walker.declare(Kind.Namespace, name, node);
  file.set(key, { value: block, origin: 'declared', isLocal: true });
  walker.set(block, Field.EndLine, node.endLine);
  return block;
}

function segmentsOf(name: SyntaxNode | undefined): SyntaxNode[] {
  return name?.type === 'nested_namespace_specifier' ? name.children.flatMap(segmentsOf) : name ? [name] : [];
}

function namespace(node: SyntaxNode, walker: Walker): void {
  const names = node.child('inline') ? [] : segmentsOf(node.field('name'));
  let block = walker.container;
  for (const name of names) {
    if (names.length > 1) walker.nameId(unlisted(name.text));
    block = within(block, walker, () => namespaceBlock(name, node, walker));
  }
  walker.inside(block, () => {
    if (!node.field('name')) walker.locals.declare(UNNAMED, NOTHING);
    if (names[0]?.text === STANDARD_NAMESPACE) walker.open(walker.module(STANDARD_NAMESPACE, node, STANDARD_NAMESPACE));
    walker.visit(node.field('body'));
  });
}

function declareAlias(name: SyntaxNode, node: SyntaxNode, target: Expr, walker: Walker): void {
  if (!isInCode(walker)) walker.nameId(unlisted(name.text));
  walker.setType(declareName(Kind.Alias, name, node, walker), target);
}

function using(node: SyntaxNode, walker: Walker): void {
  const { name, value } = pathOf(node.children.at(-1) ?? node, Use.Import, walker);
  if (node.child('namespace')) walker.open(value);
  // `using Base::Base` names constructors, which are inherited anyway.
  else if (name.parent?.field('scope')?.text.replace(/<.*/s, '') !== name.text) declareAlias(name, node, value, walker);
}

export const cNamespaces: Handlers = {
  namespace_definition: namespace,
  namespace_alias_definition(node, walker) {
    const [first = node, ...rest] = segmentsOf(node.children.at(-1));
    const target = rest.reduce((outer, name) => walker.member(outer, name, Use.Import), walker.name(first, Use.Import));
    declareAlias(node.field('name') ?? node, node, target, walker);
  },
  using_declaration: using,
  preproc_include(node, walker) {
    const path = node.field('path')?.text ?? '';
    if (/^["<]/.test(path)) walker.module(path.replaceAll('"', ''), node, path.slice(1, -1).replace(/.*[/\\]/, ''));
  },
};
