// Imports and exports, of ES modules and CommonJS alike, and namespaces.
import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, Field, Flag, Kind, Op, UNKNOWN, Use } from '../../../syntax/uses/facts.js';
import type { Handlers, Walker } from '../../../syntax/uses/walker.js';
import { FILE_NAME } from '../../../syntax/uses/file-name.js';
import { HOST } from './markup-labels.js';
import { moduleStem } from './module-stem.js';
import { classBody } from './definitions.js';
import { define, FUNCTION_LITERALS, functionBody } from './functions.js';

/** The export that stands for the module itself: `module.exports = x`, `export = x`. */
export const WHOLE_MODULE = '@exports';

export function moduleAt(source: SyntaxNode | undefined, walker: Walker): Expr {
  if (source?.type !== 'string') {
    walker.visit(source);
    return UNKNOWN;
  }
  const specifier = source.text.slice(1, -1);
  return walker.module(specifier, source, moduleStem(specifier));
}

function importStatement(node: SyntaxNode, walker: Walker): void {
  const clause = node.child('import_clause') ?? node.child('import_require_clause');
  const module = moduleAt(node.field('source') ?? clause?.field('source'), walker);
  const alias = (name: SyntaxNode | undefined, target: Expr): void => {
    if (name) walker.setType(define(Kind.Alias, name, node, walker), target);
  };
  for (const part of clause?.children ?? []) {
    if (part.type === 'namespace_import') alias(part.firstChild, module);
    else if (part.type === 'identifier')
      alias(part, clause?.type === 'import_clause' ? defaultOf(module, part, walker) : module);
    for (const specifier of part.type === 'named_imports' ? part.children : []) {
      const name = specifier.field('name');
      alias(specifier.field('alias') ?? name, walker.member(module, name, Use.Import));
    }
  }
}

function defaultOf(module: Expr, at: SyntaxNode, walker: Walker): Expr {
  const target = walker.memberOf(module, 'default');
  walker.site(at, at.text, target, Use.Import);
  return target;
}

function exportAs(name: SyntaxNode | string | undefined, target: Expr, node: SyntaxNode, walker: Walker): void {
  walker.setType(walker.declare(Kind.Alias, name, node, Flag.ExportOnly), target);
}

function exportStatement(node: SyntaxNode, walker: Walker): void {
  const source = node.field('source');
  const module = source && moduleAt(source, walker);
  const declaration = node.field('declaration');
  const namespace = node.child('namespace_export');
  if (declaration) exportDeclaration(declaration, node, walker);
  else if (node.child('default')) exportValue('default', node.field('value'), node, walker);
  else if (node.child('=')) exportValue(WHOLE_MODULE, node.firstChild, node, walker);
  else if (module && namespace) exportAs(namespace.firstChild ?? 'default', module, node, walker);
  else if (module && node.child('*')) walker.open(module);
  for (const specifier of node.child('export_clause')?.children ?? []) {
    const name = specifier.field('name');
    const target = name && (module ? walker.member(module, name, Use.Import) : walker.name(name, Use.Import));
    exportAs(specifier.field('alias') ?? name, target ?? UNKNOWN, specifier, walker);
  }
}

function exportDeclaration(declaration: SyntaxNode, statement: SyntaxNode, walker: Walker): void {
  const decorators = statement.fields('decorator').map((decorator) => walker.visit(decorator));
  const first = walker.declarationCount;
  walker.visit(declaration);
  if (first === walker.declarationCount) return;
  if (decorators.length > 0) walker.setList(first, Field.Decorators, decorators);
  if (statement.child('default')) return exportAs('default', walker.declared(first), statement, walker);
  for (let each = first; each < walker.declarationCount; each++) {
    walker.set(each, Field.Flags, walker.get(each, Field.Flags) & ~Flag.Private);
  }
}

/** Exports an expression: a name is passed on, and anything else is defined here. */
export function exportValue(
  name: SyntaxNode | string,
  value: SyntaxNode | undefined,
  node: SyntaxNode,
  walker: Walker,
): Expr {
  if (value?.type === 'identifier') {
    const target = walker.name(value, Use.Import);
    exportAs(name, target, node, walker);
    return target;
  }
  const isAnonymous = value && !value.field('name');
  if (isAnonymous && value.type === 'class')
    return classBody(walker.declare(Kind.Type, name, node, Flag.ExportOnly), value, walker);
  if (value && FUNCTION_LITERALS.includes(value.type) && (isAnonymous || typeof name === 'object')) {
    return functionBody(walker.declare(Kind.Function, name, node, Flag.ExportOnly), value, walker);
  }
  const declaration = walker.declare(Kind.Value, name, node, Flag.ExportOnly);
  const result = walker.inside(declaration, () => walker.visit(value));
  walker.setType(declaration, undefined, result);
  const op = walker.opOf(result);
  if (op === Op.Declared || op === Op.Module) walker.set(declaration, Field.Kind, Kind.Alias);
  return result;
}

/** The name under which `declare global` blocks are kept. */
export const GLOBAL_BLOCK = '@global';

function namespace(
  name: SyntaxNode | string | undefined,
  node: SyntaxNode,
  body: SyntaxNode | undefined,
  walker: Walker,
): void {
  const declaration =
    typeof name === 'object' && name.type === 'identifier'
      ? define(Kind.Namespace, name, node, walker)
      : walker.declare(Kind.Namespace, name, node);
  walker.inside(declaration, () => walker.visitChildren(body));
}

/** A file with no import or export is a script, whose names are global. */
export function markScript(root: SyntaxNode, walker: Walker): void {
  if (walker.uses.names.includes(FILE_NAME) || walker.uses.names.includes(HOST)) return;
  if (root.child('import_statement') ?? root.child('export_statement')) return;
  if (/\b(?:require\(|exports\b)/.test(root.text)) return;
  walker.uses.package = '';
}

export const typescriptModules: Handlers = {
  import_statement: importStatement,
  export_statement: exportStatement,
  import_alias(node, walker) {
    const [name, target] = node.children;
    if (name) walker.setType(define(Kind.Alias, name, node, walker), walker.visit(target));
  },
  internal_module: (node, walker) => namespace(node.field('name'), node, node.field('body'), walker),
  module: (node, walker) => namespace(node.field('name'), node, node.field('body'), walker),
  ambient_declaration: (node, walker) =>
    node.child('global') ? namespace(GLOBAL_BLOCK, node, node.firstChild, walker) : walker.visitChildren(node),
};
