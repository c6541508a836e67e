import { nameOf } from '../../files/paths.js';
import type { SyntaxNode } from '../../syntax/syntax-node.js';
import { type Expr, Flag, Kind, Op, UNKNOWN } from '../../syntax/uses/facts.js';
import { ignored, typeName } from '../../syntax/uses/handlers.js';
import type { Handler, Walker } from '../../syntax/uses/walker.js';
import { classNamed, selfOf, shallow } from '../shared/shallow/extractor.js';
import { assigned, childrenOf, type FunctionShape, partOf, type TypeShape } from '../shared/shallow/table.js';

/** The grammar writes `a.b(c)` as three siblings, so each of these reads the selectors that follow it. */
const CHAIN_HEADS = [
  'identifier',
  'this',
  'super',
  'new_expression',
  'const_object_expression',
  'parenthesized_expression',
];

const isSelector = (node: SyntaxNode | undefined): boolean => node?.type.endsWith('selector') === true;

/** `head` has just been visited. */
function selectors(head: SyntaxNode, first: SyntaxNode | undefined, start: Expr, walker: Walker): Expr {
  let [callee, value] = [head, start];
  for (let each = first; each && (isSelector(each) || each.type === 'argument_part'); each = each.nextChild) {
    const part = each.type === 'selector' ? each.firstChild : each;
    const name = part?.child('identifier');
    if (part?.type === 'argument_part') value = walker.callVisited(callee, value, childrenOf('arguments')(part));
    else if (name) [callee, value] = [name, walker.member(value, name)];
    else if (part) value = walker.visitChildren(part) ?? UNKNOWN;
  }
  return value;
}

const chain =
  (head: (node: SyntaxNode, walker: Walker) => Expr): Handler =>
  (node, walker) =>
    selectors(node, node.nextChild, head(node, walker), walker);

/** Starts a chain whose head is a literal; any other has been read. */
const strayChain: Handler = (node, walker) => {
  const before = node.parent?.children.find(({ nextChild }) => nextChild === node);
  if (before && !isSelector(before) && !CHAIN_HEADS.includes(before.type)) selectors(before, node, UNKNOWN, walker);
};

function creation(node: SyntaxNode, walker: Walker): Expr {
  const names = node.children.filter(({ type }) => type.endsWith('identifier'));
  const last = names.at(-1);
  return last ? walker.callVisited(last, classNamed(names, walker), childrenOf('arguments')(node)) : UNKNOWN;
}

const directive: Handler = (node, walker) => {
  const uri = node.find('uri');
  const path = uri?.text.slice(1, -1);
  if (!uri || !path) return;
  const module = walker.module(path, uri, nameOf(path));
  const prefix = node.find('import_specification')?.child('identifier');
  if (prefix) walker.setType(walker.declare(Kind.Alias, prefix, node, Flag.Private), module);
  else walker.open(module);
};

/** A body stands beside its signature, or beside what wraps that. */
function bodyOf(signature: SyntaxNode): SyntaxNode | undefined {
  const isWrapped = signature.parent?.type === 'method_signature';
  const body = (isWrapped ? signature.parent : signature)?.nextChild;
  return body?.type === 'function_body' ? body : undefined;
}

const method: FunctionShape = { name: 'name', result: 'type_identifier', body: bodyOf };
const constructorName = (node: SyntaxNode): SyntaxNode | undefined => childrenOf(undefined, 'identifier')(node).at(-1);
const constructor: FunctionShape = {
  name: constructorName,
  body: bodyOf,
  // `Point.origin()` is called like a static method that gives a `Point`.
  result: (node) => (node.firstChild === constructorName(node) ? undefined : node.child('identifier')),
  flags: (node) => (node.child('.') ? 0 : Flag.Constructor),
};
const typeShape: TypeShape = {
  name: 'name|identifier',
  bases: (node) =>
    ['superclass/mixins', 'superclass', 'interfaces'].flatMap((part) => childrenOf(part, 'type_identifier')(node)),
};
const listed = {
  name: 'identifier',
  type: (node: SyntaxNode) =>
    partOf(node.parent?.parent ?? node, node.parent?.parent?.parent ? 'type_identifier' : undefined),
  value: assigned,
};

const namedType: Handler = (node, walker) => {
  const given = node.nextChild?.type === 'type_arguments' ? walker.types(node.nextChild) : [];
  return /^(?:[A-Z]|Object|dynamic)$/.test(node.text) ? UNKNOWN : walker.instance(typeName(node, walker), given);
};

export const dart = shallow({
  functions: {
    function_signature: method,
    getter_signature: { ...method, flags: () => Flag.Getter },
    setter_signature: method,
    operator_signature: { body: bodyOf },
    constructor_signature: constructor,
    constant_constructor_signature: constructor,
    factory_constructor_signature: constructor,
    function_expression: {},
  },
  types: {
    class_definition: typeShape,
    mixin_declaration: typeShape,
    enum_declaration: typeShape,
    extension_declaration: { name: 'class', isExtension: () => true },
  },
  variables: {
    formal_parameter: { name: 'name|identifier', type: 'type_identifier' },
    initialized_variable_definition: { name: 'name', type: 'type_identifier', value: 'value' },
    initialized_identifier: listed,
    static_final_declaration: listed,
    enum_constant: { name: 'name' },
  },
  scopes: ['block'],
  ownTypes: { type_identifier: namedType, identifier: namedType },
  own: {
    import_or_export: directive,
    part_directive: directive,
    part_of_directive: directive,
    function_body: ignored,
    label: ignored,
    constructor_param: ignored,
    identifier: chain((node, walker) => walker.name(node)),
    this: chain((_node, walker) => selfOf(walker)),
    super: chain((_node, walker) => selfOf(walker, Op.Super)),
    new_expression: chain(creation),
    const_object_expression: chain(creation),
    parenthesized_expression: chain((node, walker) => walker.visitChildren(node) ?? UNKNOWN),
    selector: strayChain,
    unconditional_assignable_selector: strayChain,
    conditional_assignable_selector: strayChain,
    cascade_section: (node, walker) => selectors(node, node.firstChild, UNKNOWN, walker),
  },
});
