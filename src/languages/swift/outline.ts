import { always, isCase } from '../../syntax/complexity.js';
import type { SymbolKind } from '../../syntax/facts.js';
import type { Outline, Rule } from '../../syntax/language.js';
import { blank } from '../../syntax/lines.js';
import { callable, each, hasModifier, namedBy, unquoted } from '../../syntax/outline-rules.js';

const KINDS: Record<string, SymbolKind> = { struct: 'struct', enum: 'enum', extension: 'impl' };

const properties: Rule = (node, parent) => {
  if (node.parent?.type === 'statements') return undefined;
  const kind = parent ? 'property' : node.child('value_binding_pattern')?.text === 'let' ? 'constant' : 'variable';
  const body = node.field('computed_value');
  const names = node.fields('name').map((pattern) => pattern.find('simple_identifier'));
  return each(names, kind).map((definition) => ({ ...definition, body }));
};

const func: Rule = (node) => ({
  kind: 'function',
  name: unquoted(node.field('name')?.text ?? ''),
  isSignature: !node.field('body'),
});

/** After `await`, the grammar takes the body of an `if` for a trailing closure. Every `#if` branch is kept. */
function withoutUnknownSyntax(text: string): string {
  return text
    .replace(/^[ \t]*#(?:if|elseif|else|endif|warning|error)\b.*/gm, blank)
    .replace(
      /(?<![.\w`])(?:try[?!]?|await|sending|unsafe|nonisolated\((?:unsafe|nonsending)\)) (?=[@A-Za-z_(])/g,
      blank,
    )
    .replace(/\?\?(?<=\bas\? [\w.<>[\]:, ]+ \?\?)/g, '||')
    .replace(/\((?<=@\w+\()\)|#(?=_\w)/g, blank)
    .replace(/#(?:un)?available\([^()\n]*\)/g, (check) => 'true'.padEnd(check.length))
    .replace(/(?<=\w\(|[:,=] |return )\(\)(?=[),]|$)/gm, '[]');
}

export const swift: Outline = {
  prepare: withoutUnknownSyntax,
  definitions: {
    class_declaration: (node) => ({
      kind: KINDS[node.field('declaration_kind')?.type ?? ''] ?? 'class',
      name: node.field('name')?.text.replace(/<.*/s, ''),
    }),
    protocol_declaration: 'interface',
    typealias_declaration: 'type',
    associatedtype_declaration: 'type',
    enum_entry: (node) => each(node.fields('name'), 'variant'),
    function_declaration: func,
    protocol_function_declaration: func,
    init_declaration: callable('constructor'),
    deinit_declaration: namedBy('deinit', 'method'),
    subscript_declaration: (node) => ({
      kind: 'method',
      nameNode: node.child('subscript'),
      body: node.child('computed_property'),
    }),
    macro_declaration: namedBy('simple_identifier', 'macro'),
    property_declaration: properties,
    protocol_property_declaration: properties,
  },
  decorators: { attribute: true },
  isExported: (_node, symbol) => !hasModifier(symbol, /\b(file)?private\b(?!\(set\))/),
  decisions: {
    ...always('if_statement guard_statement for_statement while_statement repeat_while_statement catch_block'),
    ...always('ternary_expression conjunction_expression disjunction_expression nil_coalescing_expression'),
    switch_entry: isCase,
  },
};
