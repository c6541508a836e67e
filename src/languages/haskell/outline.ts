import type { SymbolFacts, SymbolKind } from '../../syntax/facts.js';
import type { Definition, Outline, Rule } from '../../syntax/language.js';
import { blank } from '../../syntax/lines.js';
import type { SyntaxNode } from '../../syntax/syntax-node.js';
import { each } from '../../syntax/outline-rules.js';

const DECLARATION_LISTS = /^(declarations|class_declarations|instance_declarations|foreign_import)$/;

function nameOf(node: SyntaxNode): SyntaxNode | undefined {
  const name = node.field('name') ?? node.child('infix')?.field('operator') ?? node.field('operator');
  return name?.type === 'prefix_id' || name?.type === 'infix_id' ? name.firstChild : name;
}

function nextDeclaration(node: SyntaxNode): SyntaxNode | undefined {
  let next = node.nextChild;
  while (next?.type === 'pragma' || next?.type === 'haddock') next = next.nextChild;
  return next;
}

/** A type signature and the equations under it are one function. */
const binding: Rule = (node, parent) => {
  if (!DECLARATION_LISTS.test(node.parent?.type ?? '') || parent?.kind === 'function' || parent?.kind === 'method') {
    return undefined;
  }
  const several = node.field('names')?.children;
  if (several) return each(several, 'function').map((definition) => ({ ...definition, isSignature: true }));
  const nameNode = nameOf(node);
  let last = node;
  for (let next = nextDeclaration(node); next && isEquationOf(next, nameNode); next = nextDeclaration(next))
    last = next;
  const isSignature = last.type === 'signature';
  return { kind: 'function', nameNode, last, isSignature, body: node.field('match') ?? node.next };
};

function isEquationOf(node: SyntaxNode, name: SyntaxNode | undefined): boolean {
  return (node.type === 'function' || node.type === 'bind') && nameOf(node)?.text === name?.text;
}

const declared =
  (kind: SymbolKind): Rule =>
  (node) => ({ kind, nameNode: nameOf(node), body: node.child('where') });

/** Named after the type, as Rust's `impl` is. */
const instance: Rule = (node): Definition => {
  const type = node.field('patterns')?.children.at(-1);
  return { kind: 'impl', nameNode: type?.find('name') ?? type ?? node.find('name'), body: node.child('where') };
};

function markExports(symbols: SymbolFacts[], root: SyntaxNode): void {
  const exports = root.child('header')?.field('exports');
  if (!exports || /\bmodule\b/.test(exports.text)) return;
  const listed = new Set(exports.children.map((item) => item.firstChild?.text.replace(/^\((.*)\)$/, '$1')));
  for (const symbol of symbols) {
    symbol.exported = symbols[symbol.parent]?.exported ?? (symbol.kind === 'impl' || listed.has(symbol.name));
  }
}

export const haskell: Outline = {
  // The grammar passes over every `#else` branch, so the preprocessor's lines go and all branches stay.
  prepare: (text) => text.replace(/^#[ \t]*[a-z](?:.*\\\r?\n)*.*/gm, blank),
  definitions: {
    signature: binding,
    function: binding,
    bind: binding,
    data_type: declared('type'),
    newtype: declared('type'),
    type_synomym: declared('type'),
    type_family: declared('type'),
    data_family: declared('type'),
    class: declared('interface'),
    instance,
    data_constructor: (node) => ({ kind: 'variant', nameNode: nameOf(node.field('constructor') ?? node) }),
    gadt_constructor: declared('variant'),
    newtype_constructor: declared('variant'),
    field: (node) => each(node.fields('name'), 'property'),
    pattern_synonym: (node) =>
      node.child('equation') && { kind: 'function', nameNode: node.child('equation')?.find('constructor') },
  },
  wrappers: ['foreign_import'],
  decorators: { pragma: /^\{-# *(?!LANGUAGE|OPTIONS)/ },
  finish: markExports,
};
