import { always, isCase, statements } from '../../syntax/complexity.js';
import type { SymbolFacts, SymbolKind } from '../../syntax/facts.js';
import type { Outline, Rule } from '../../syntax/language.js';
import { blank } from '../../syntax/lines.js';
import type { SyntaxNode } from '../../syntax/syntax-node.js';
import { isInCode } from '../../syntax/symbols.js';
import { hasModifier, namedBy, unquoted } from '../../syntax/outline-rules.js';

const SOFT_KEYWORD_AS_NAME =
  /\b(?:where|by|init|dynamic|suspend|final|inline)(?=\??\.|!!| [!=]?= |[,):])|(?<=[})] )[gs]et(?= [\w(](?!\)))/g;

const bodyOf = (node: SyntaxNode): SyntaxNode | undefined => node.child('class_body') ?? node.child('enum_class_body');

function kindOfClass(node: SyntaxNode): SymbolKind {
  if (node.child('interface')) return 'interface';
  return node.child('modifiers')?.children.some(({ text }) => text === 'enum') ? 'enum' : 'class';
}

/** The type that a top-level `fun String.f()` or `val String.p` extends. */
function receiverOf(node: SyntaxNode, name: SyntaxNode | undefined, parent?: SymbolFacts): string | undefined {
  const type = node.children.find((child) => child.type === 'user_type' || child.type === 'nullable_type');
  return !parent && type && name && type.start < name.start ? type.text.replace(/<.*|\?$/s, '') : undefined;
}

const fun: Rule = (node, parent) => {
  // After `List<T>.` the grammar may take the name for one more part of the type.
  const name = node.field('name')?.text ? node.field('name') : node.child('user_type')?.children.at(-1);
  const body = node.child('function_body');
  const owner = receiverOf(node, name, parent);
  return { kind: 'function', nameNode: name, name: unquoted(name?.text ?? ''), body, owner, isSignature: !body };
};

const property: Rule = (node, parent) => {
  if (isInCode(parent) || !/^(source_file|(enum_)?class_body)$/.test(node.parent?.type ?? '')) return undefined;
  const nameNode = node.child('variable_declaration')?.child('identifier');
  const isConstant = node.child('modifiers')?.children.some(({ text }) => text === 'const');
  const kind = isConstant ? 'constant' : parent ? 'property' : 'variable';
  return nameNode && { kind, nameNode, owner: receiverOf(node, nameNode, parent) };
};

/** After an annotation with arguments, the grammar reads `private fun f()` as an infix call. It takes `@rivate` well. */
const MODIFIER_AFTER_ANNOTATION =
  /\b(?<=^[ \t]*(?:@.*|\))\r?\n[ \t]*)[a-z]+(?= (?:fun|class|interface|object|va[lr]) )(?<!fun)/gm;
/** Likewise, it ends a nested class before `private constructor` on a line of its own. */
const MODIFIER_OF_CONSTRUCTOR =
  /\b(?<=\bclass \w+(?:<.*>)?\r?\n[ \t]*)(?:private|internal|public|protected)(?= (?:actual )?constructor\b)(?: actual)?/g;
/** It reads `f<T>(a)` as two comparisons, but not `f<*>(a)`. The extractor reads the name from the text. */
const ONLY_TYPE_ARGUMENT = /(?<=\w<)(?<!\b(?:class|interface) \w+<)[A-Z][\w.]*(?=> ?[({])/g;
/** It takes the body after `: Store by inner` for a lambda that is given to `inner`. A property's delegate may have one. */
const DELEGATE_BEFORE_BODY =
  / by (?<=[\w>] by )(?<!^[ \t]*(?:[@\w.:]+(?:\([^()\n]*\))? )*va[lr] .*)[\w.]+(?:<.*>)?(?:\(.*\))?(?= \{)/gm;
const ONE_LINE_BODY = /\b(?:class|interface|object)\b[^{}\n]{0,300}\{.{0,300}\}/g;

const asAnnotation = (words: string): string => `@${words.slice(1).replace(' ', '_')}`;

/** Also soft keywords used as names, guards in `when`, context parameters, empty arrays, and strings that open with `$$`. */
function withoutUnknownSyntax(text: string): string {
  return text
    .replace(SOFT_KEYWORD_AS_NAME, (word) => word.toUpperCase())
    .replace(/^([ \t]*!?is [\w.<>*?]+ )if(?= .*->)/gm, '$1, ')
    .replace(/(?<=\$\$)"(?:""[^]*?"""|.*?(?<!\\)")/g, (string) => string.replace(/(?<!\$)\$(?!\$)/g, '_'))
    .replace(/\$\$+(?=")|(?<=^[ \t]{1,80})else if(?= [^(].*->)|^[ \t]*context\(\w+ ?:[^()\n]*\)/gm, blank)
    .replace(MODIFIER_AFTER_ANNOTATION, asAnnotation)
    .replace(/(?<= = )\[\]/g, '""')
    .replace(DELEGATE_BEFORE_BODY, blank)
    .replace(MODIFIER_OF_CONSTRUCTOR, asAnnotation)
    .replace(ONLY_TYPE_ARGUMENT, (name) => '*'.padEnd(name.length))
    .replace(ONE_LINE_BODY, (line) => line.replace(/(?<![{;]) \}/g, ';}'));
}

const DECLARATION = /^(?:[a-z]+ )*(?:class|interface|object|fun|va[lr]) /;

/** After several annotations with arguments, a declaration may still be read as an expression. The last lose theirs. */
function reread(root: SyntaxNode, prepared: string): string | undefined {
  let text = prepared;
  for (let node of root.children.filter(({ type }) => type === 'annotated_expression')) {
    let args: SyntaxNode | undefined;
    for (; node.type === 'annotated_expression'; node = node.children.at(-1)!)
      args = node.firstChild?.find('value_arguments') ?? args;
    if (node.type === 'parenthesized_expression') args = node;
    else if (!DECLARATION.test(node.source.slice(node.start, node.start + 60))) continue;
    if (args) text = text.slice(0, args.start) + blank(args.text) + text.slice(args.end);
  }
  return text === prepared ? undefined : text;
}

export const kotlin: Outline = {
  prepare: withoutUnknownSyntax,
  reread,
  definitions: {
    class_declaration: (node) => ({ kind: kindOfClass(node), body: bodyOf(node) }),
    object_declaration: (node) => ({ kind: 'class', body: bodyOf(node) }),
    enum_entry: namedBy('identifier', 'variant'),
    type_alias: namedBy('identifier', 'type'),
    function_declaration: fun,
    secondary_constructor: (node) => ({
      kind: 'constructor',
      nameNode: node.child('constructor'),
      body: node.child('constructor_delegation_call') ?? node.child('block'),
    }),
    property_declaration: property,
    class_parameter: (node) =>
      (node.child('val') ?? node.child('var')) ? { kind: 'property', nameNode: node.child('identifier') } : undefined,
  },
  decorators: { annotation: /^@/ },
  isExported: (_node, symbol) => !hasModifier(symbol, /\bprivate\b/),
  decisions: { ...statements, ...always('if_expression do_while_statement catch_block'), when_entry: isCase },
};
