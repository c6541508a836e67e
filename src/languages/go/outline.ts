import { always, statements } from '../../syntax/complexity.js';
import type { SymbolKind } from '../../syntax/facts.js';
import type { Outline, Rule } from '../../syntax/language.js';
import { blank } from '../../syntax/lines.js';
import type { SyntaxNode } from '../../syntax/syntax-node.js';

const KIND_OF_TYPE: Record<string, SymbolKind> = { struct_type: 'struct', interface_type: 'interface' };

const NUMBER = String.raw`-?\d[\w.]*`;
const ROW_ITEM = String.raw`(?:${NUMBER}: +)?(?:${NUMBER}|\{${NUMBER}(?:, ${NUMBER})*\}),`;
/** Rows of numbers name nothing, and take long to parse. */
const NUMBER_TABLE = new RegExp(
  String.raw`(?:\n\t+${ROW_ITEM}(?: ${ROW_ITEM}){0,64}(?: *//.*)?(?=\r?\n)\r?){8,200}`,
  'g',
);

const names = (node: SyntaxNode): SyntaxNode[] => node.fields('name').filter((name) => name.text !== '_');

const values =
  (kind: SymbolKind): Rule =>
  (node) => {
    const declaration = node.parent?.type === 'var_spec_list' ? node.parent.parent : node.parent;
    if (declaration?.parent?.parent) return undefined;
    const value = node.field('value')?.firstChild;
    return names(node).map((nameNode) =>
      value?.type === 'func_literal' ? { kind: 'function', nameNode, body: value.field('body') } : { kind, nameNode },
    );
  };

export const go: Outline = {
  prepare: (text) => text.replace(NUMBER_TABLE, blank),
  definitions: {
    function_declaration: (node) => ({ kind: 'function', isSignature: !node.field('body') }),
    method_declaration: (node) => ({ kind: 'method', owner: node.field('receiver')?.find('type_identifier')?.text }),
    method_elem: (_node, parent) => (parent?.kind === 'interface' ? { kind: 'method', isSignature: true } : undefined),
    type_spec: (node) => ({ kind: KIND_OF_TYPE[node.field('type')?.type ?? ''] ?? 'type' }),
    type_alias: 'type',
    field_declaration: (node, parent) =>
      parent?.kind === 'struct' || parent?.kind === 'property'
        ? names(node).map((nameNode) => ({ kind: 'property', nameNode }))
        : undefined,
    const_spec: values('constant'),
    var_spec: values('variable'),
  },
  wrappers: ['type_declaration', 'const_declaration', 'var_declaration'],
  isExported: (_node, { name }) => /^\p{Lu}/u.test(name),
  decisions: { ...statements, ...always('expression_case type_case communication_case') },
};
