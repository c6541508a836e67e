import type { SymbolKind } from '../../syntax/facts.js';
import type { Definition, Outline, Rule } from '../../syntax/language.js';
import type { SyntaxNode } from '../../syntax/syntax-node.js';
import { isInCode } from '../../syntax/symbols.js';
import { testBlock } from '../../syntax/outline-rules.js';

const DECORATOR = /^@(doc|typedoc|spec|impl|deprecated|tag|describetag|decorate)\b/;
const RESERVED_ATTRIBUTE =
  /^(moduledoc|moduletag|behaviour|derive|enforce_keys|compile|dialyzer|external_resource|optional_callbacks|(before|after)_compile|on_\w+)$/;

/** The name in `f(a) when ...`, `f(a) :: b`, `f` and `a <~> b`. */
function nameInHead(head: SyntaxNode | undefined): SyntaxNode | undefined {
  const operator = head?.field('operator');
  if (operator?.type === 'when' || operator?.type === '::') return nameInHead(head?.field('left'));
  return operator ?? head?.field('target') ?? head;
}

function definition(keyword: string, first: SyntaxNode, body: SyntaxNode | undefined): Definition | undefined {
  const callable = /^def(macro|guard|delegate|n)?(p)?$/.exec(keyword);
  if (callable) {
    const kind = callable[1] === 'macro' || callable[1] === 'guard' ? 'macro' : 'function';
    const isSignature = !body && callable[1] !== 'guard';
    return { kind, nameNode: nameInHead(first), body, isSignature, exported: !callable[2] };
  }
  if (keyword === 'defmodule') return { kind: 'module', nameNode: first, body };
  if (keyword === 'defprotocol') return { kind: 'interface', nameNode: first, body };
  if (keyword !== 'defimpl') return undefined;
  return { kind: 'impl', nameNode: first.nextChild?.find('alias') ?? first, body };
}

const call: Rule = (node) => {
  const target = node.field('target');
  const first = node.child('arguments')?.firstChild;
  if (target?.type !== 'identifier' || !first) return undefined;
  const keyword = target.text;
  const block = node.child('do_block');
  if (/^(test|describe|property)$/.test(keyword)) return testBlock(first, block);
  if (keyword === 'defstruct' || keyword === 'defexception')
    return { kind: 'struct', nameNode: target, name: '__struct__' };
  return keyword.startsWith('def') ? definition(keyword, first, block ?? first.nextChild) : undefined;
};

const attribute: Rule = (node, parent) => {
  const operand = node.field('operand');
  const target = operand?.field('target');
  const value = operand?.child('arguments')?.firstChild;
  if (node.first?.type !== '@' || !target || !value || isInCode(parent) || DECORATOR.test(node.text)) return undefined;
  const name = target.text;
  if (/^(macro)?callback$/.test(name)) return { kind: 'function', nameNode: nameInHead(value), isSignature: true };
  const kind: SymbolKind = /^(typep?|opaque)$/.test(name) ? 'type' : 'constant';
  if (kind === 'type') return { kind, nameNode: nameInHead(value), exported: name !== 'typep' };
  return RESERVED_ATTRIBUTE.test(name) ? undefined : { kind, nameNode: target, exported: false };
};

const DOC_TEXT = /@(?:module|type)?doc\s+(?:~[sS])?"+([^"]*)/;

export const elixir: Outline = {
  definitions: { call, unary_operator: attribute },
  decorators: { unary_operator: DECORATOR },
  docstring(node, lead) {
    const opening = node.child('do_block')?.firstChild?.text ?? '';
    return DOC_TEXT.exec(opening.startsWith('@moduledoc') ? opening : lead)?.[1];
  },
};
