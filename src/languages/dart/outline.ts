import { always, isCase } from '../../syntax/complexity.js';
import type { SymbolKind } from '../../syntax/facts.js';
import type { Definition, Outline, Rule } from '../../syntax/language.js';
import type { SyntaxNode } from '../../syntax/syntax-node.js';
import { each, testBlock } from '../../syntax/outline-rules.js';

const WRAPPERS = ['method_signature', 'declaration'];

/** The grammar puts a body beside its signature, not in one node with it. */
function withBody(signature: SyntaxNode, definition: Definition): Definition {
  const head = signature.parent && WRAPPERS.includes(signature.parent.type) ? signature.parent : signature;
  const body = head.nextChild?.type === 'function_body' ? head.nextChild : undefined;
  const isSignature = !body && definition.kind !== 'constructor';
  return { ...definition, body: head.child('initializers') ?? body, last: body, isSignature };
}

const callable: Rule = (node) => withBody(node, { kind: 'function' });

/** `Point(...)` is `Point.Point`, and `Point.origin()` is `Point.origin`. */
const constructor: Rule = (node) =>
  withBody(node, { kind: 'constructor', nameNode: node.children.findLast(({ type }) => type === 'identifier') });

const isVariableList = ({ type }: SyntaxNode): boolean =>
  type === 'static_final_declaration_list' || type === 'initialized_identifier_list';

function variables(list: SyntaxNode | undefined, kind: SymbolKind): Definition[] {
  return each(list?.children.map((item) => item.firstChild) ?? [], kind);
}

/** A top-level variable has no node of its own, so it is read from its first word on. */
const topLevelVariable: Rule = (node, parent) => {
  if (parent || node.parent?.parent) return undefined;
  let list: SyntaxNode | undefined = node;
  while (list && list.type !== ';' && !isVariableList(list)) list = list.next;
  const kind = node.type.endsWith('builtin') ? 'constant' : 'variable';
  return variables(list, kind).map((definition) => ({ ...definition, last: list }));
};

const test: Rule = (node) => {
  if (!/^(test|group|testWidgets)$/.test(node.first?.field('function')?.text ?? '')) return undefined;
  const title = node.find('argument');
  return testBlock(title, title?.nextChild);
};

export const dart: Outline = {
  definitions: {
    class_definition: (node) => ({ kind: 'class', nameNode: node.field('name') ?? node.find('identifier') }),
    extension_type_declaration: 'class',
    mixin_declaration: (node) => ({
      kind: 'trait',
      nameNode: node.child('identifier'),
      body: node.child('class_body'),
    }),
    extension_declaration: (node) => ({ kind: 'impl', nameNode: node.field('name') ?? node.field('class') }),
    enum_declaration: 'enum',
    enum_constant: 'variant',
    type_alias: (node) => ({
      kind: 'type',
      nameNode: node.child('=')
        ? node.child('type_identifier')
        : node.children.findLast(({ type }) => type === 'type_identifier'),
    }),
    function_signature: callable,
    getter_signature: callable,
    setter_signature: callable,
    operator_signature: (node) => {
      const nameNode = node.child('operator');
      return withBody(node, { kind: 'method', nameNode, name: `operator ${nameNode?.next?.text}` });
    },
    constructor_signature: constructor,
    constant_constructor_signature: constructor,
    factory_constructor_signature: constructor,
    redirecting_factory_constructor_signature: constructor,
    declaration: (node) =>
      variables(node.children.find(isVariableList), node.child('const_builtin') ? 'constant' : 'property'),
    const_builtin: topLevelVariable,
    final_builtin: topLevelVariable,
    inferred_type: topLevelVariable,
    type_identifier: topLevelVariable,
    function_type: topLevelVariable,
    expression_statement: test,
  },
  wrappers: WRAPPERS,
  decorators: { annotation: true },
  isExported: (_node, { name }) => !name.startsWith('_'),
  decisions: {
    ...always('if_statement for_statement while_statement do_statement if_element for_element conditional_expression'),
    ...always('logical_and_operator logical_or_operator if_null_expression switch_statement_case'),
    switch_expression_case: isCase,
    // An `on` clause has no node of its own: every block of a `try` but the first handles an error.
    block: (node) => node.parent?.type === 'try_statement' && node.parent.firstChild !== node,
  },
};
