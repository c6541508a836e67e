import { always, isCase, isShortCircuit } from '../../syntax/complexity.js';
import type { Outline, Rule } from '../../syntax/language.js';
import { blank } from '../../syntax/lines.js';
import type { SyntaxNode } from '../../syntax/syntax-node.js';
import { isInCode } from '../../syntax/symbols.js';
import { hasModifier } from '../../syntax/outline-rules.js';

/** A macro whose braces open with an item, such as `cfg_unix! { pub fn ... }`. */
const ITEM_MACRO =
  /^([ \t]*)((?!quote|parse_quote|bitflags)[\w:]{5,}!)(?= *\{\s*(?:(?:\/\/|#!?\[).*\r?\n\s*)*(?:pub|fn|impl|mod|use|struct|enum|trait|type|static|const|unsafe|async|macro_rules|cfg_\w+!)\W)/gm;

function typeName(type: SyntaxNode | undefined): SyntaxNode | undefined {
  let node = type;
  for (let inner = node; inner; inner = inner.field('type') ?? inner.field('trait') ?? inner.field('name'))
    node = inner;
  return node;
}

const impl: Rule = (node) => {
  const nameNode = typeName(node.field('type'));
  return { kind: 'impl', nameNode, name: nameNode?.text.replace(/\s+/g, ' ') };
};

const fn: Rule = (node, parent) => ({
  kind: 'function',
  owner: parent?.kind === 'impl' ? parent.name : undefined,
  isSignature: !node.field('body'),
});

/** The parameters of a test in `proptest!`, as in `fn sorts(items in vec(0..9))`. */
const STRATEGIES = /(?<=\bfn \w+\()\s*(?:mut )?\w+ in [^]{0,2000}?(?=\) \{\r?$)/gm;

export const rust: Outline = {
  // The grammar reads a macro's contents as bare tokens, but those of an `extern` block as items.
  prepare: (text) =>
    text
      .replace(ITEM_MACRO, (_, indent: string, name: string) => indent + 'extern'.padEnd(name.length))
      .replace(STRATEGIES, blank),
  definitions: {
    function_item: fn,
    function_signature_item: fn,
    struct_item: 'struct',
    union_item: 'struct',
    enum_item: 'enum',
    enum_variant: (node) => ({ kind: 'variant', body: node.child('field_declaration_list') ?? node.next }),
    field_declaration: 'property',
    trait_item: 'trait',
    impl_item: impl,
    type_item: 'type',
    associated_type: 'type',
    mod_item: 'module',
    macro_definition: (node) => ({ kind: 'macro', body: node.field('name')?.next }),
    const_item: (node, parent) =>
      isInCode(parent) || node.field('name')?.text === '_' ? undefined : { kind: 'constant' },
    static_item: (_node, parent) => (isInCode(parent) ? undefined : { kind: 'variable' }),
  },
  decorators: { attribute_item: true },
  isExported(_node, symbol, parent) {
    if (symbol.kind === 'impl' || symbol.kind === 'macro') return true;
    if (parent?.kind === 'trait') return parent.exported;
    return hasModifier(symbol, /^pub\b/) || (parent?.kind === 'impl' && parent.signature.includes(' for '));
  },
  decisions: {
    ...always('if_expression while_expression for_expression loop_expression let_chain'),
    binary_expression: isShortCircuit,
    let_declaration: (node) => node.field('alternative') !== undefined,
    match_arm: isCase,
  },
};
