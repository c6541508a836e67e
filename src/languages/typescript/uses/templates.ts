// The code that markup is translated to, which sees other names than a script does.
import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { Field, Flag, Kind, Op } from '../../../syntax/uses/facts.js';
import { FILE_NAME, pascalCase } from '../../../syntax/uses/file-name.js';
import { nameOfDeclaration, within } from '../../../syntax/uses/handlers.js';
import type { Walker } from '../../../syntax/uses/walker.js';
import { HOST, LABELS, tagSpecifier } from './markup-labels.js';

/** The options of a Vue component whose entries its template can name. */
const OPTIONS = /^(?:methods|computed|setup|data|components|filters)$/;

const declarationsIn = ({ declarationCount }: Walker): number[] =>
  Array.from({ length: declarationCount - 1 }, (_, at) => at + 1);

/** Costs a pass over the declarations, so callers keep what it finds. */
const topLevelNamed = (name: string, walker: Walker): number[] =>
  declarationsIn(walker).filter((id) => !walker.get(id, Field.Parent) && nameOfDeclaration(id, walker) === name);

function declareAlias(name: string, target: number, at: SyntaxNode, flags: Flag, walker: Walker): void {
  walker.setType(walker.declare(Kind.Alias, name, at, flags, 0), target);
}

/** Lets the markup name the entries of the options, or the members of the class, that the script exports. */
function bindOptions(exported: number[], node: SyntaxNode, walker: Walker): void {
  const types = exported.map((id) => walker.get(id, Field.Type));
  const classes = [
    ...exported,
    ...types.flatMap((type) => (walker.opOf(type) === Op.Declared ? walker.operandOf(type) : [])),
  ];
  for (const id of exported.length > 0 ? declarationsIn(walker) : []) {
    const [name, parent] = [nameOfDeclaration(id, walker), walker.get(id, Field.Parent)];
    const isInType = walker.get(parent, Field.Kind) === Kind.Type;
    const option = nameOfDeclaration(isInType ? walker.get(parent, Field.Parent) : parent, walker);
    if (!name || !(OPTIONS.test(option) || (isInType && classes.includes(parent)))) continue;
    const kind = walker.get(id, Field.Kind);
    // An entry that passes a name on leaves it to mean what it does in the script.
    if (kind === Kind.Alias) continue;
    if (option === 'computed' && kind === Kind.Function) walker.flag(id, Flag.Getter);
    const value = walker.get(id, Field.Type);
    if (option !== 'components') walker.locals.declare(name, walker.declared(id));
    else if (walker.opOf(value) === Op.Name && topLevelNamed(pascalCase(name), walker).length === 0)
      declareAlias(pascalCase(name), value, node, Flag.Private, walker);
  }
}

/** Svelte reads the store `cart` as `$cart`. */
function bindStores(node: SyntaxNode, walker: Walker): void {
  for (const name of walker.uses.names.filter((each) => /^\$\w/.test(each))) {
    const [store] = topLevelNamed(name.slice(1), walker);
    if (store && topLevelNamed(name, walker).length === 0)
      declareAlias(name, walker.named(name.slice(1)), node, Flag.Private, walker);
  }
}

/** The file's default export is a function whose body is the markup. */
function component(node: SyntaxNode, walker: Walker): void {
  const exported = topLevelNamed('default', walker);
  const declaration = walker.declare(Kind.Function, FILE_NAME, node, Flag.ExportOnly);
  walker.inside(declaration, () => {
    bindOptions(exported, node, walker);
    walker.visitChildren(node.field('body'));
  });
  for (const id of exported) walker.set(id, Field.Name, walker.nameId('@options'));
  declareAlias('default', walker.declared(declaration), node, Flag.ExportOnly, walker);
  bindStores(node, walker);
}

/** A component that the script does not name is imported by its tag. */
function tag(node: SyntaxNode, walker: Walker): void {
  const callee = node.field('body')?.firstChild?.field('function');
  if (!callee) return;
  const name = callee.text;
  const camel = name[0]!.toLowerCase() + name.slice(1);
  const isImported = (id: number): boolean => walker.get(id, Field.Kind) === Kind.Alias;
  if (!walker.locals.find(name) && topLevelNamed(name, walker).length === 0) {
    const target = topLevelNamed(camel, walker).some(isImported)
      ? within(0, walker, () => walker.named(camel))
      : walker.memberOf(walker.module(tagSpecifier(name), callee, name), 'default');
    declareAlias(name, target, callee, Flag.Private, walker);
  }
  walker.call(callee, []);
}

function angularTemplate(node: SyntaxNode, className: string, walker: Walker): void {
  const [type = 0] = className ? topLevelNamed(className, walker) : [];
  if (!className) walker.module(HOST, node, HOST);
  walker.inside(type, () => {
    walker.locals.declare('this', type ? walker.add(Op.This, type) : walker.named(HOST));
    walker.visitChildren(node.field('body'));
  });
}

export function labelled(node: SyntaxNode, walker: Walker): void {
  const label = node.field('label')?.text ?? '';
  if (label === LABELS.component) component(node, walker);
  else if (label === LABELS.tag) tag(node, walker);
  else if (label.startsWith(LABELS.template)) angularTemplate(node, label.slice(LABELS.template.length), walker);
  else walker.visitChildren(node);
}
