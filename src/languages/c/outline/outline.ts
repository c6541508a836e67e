import { always, isCase, statements } from '../../../syntax/complexity.js';
import type { SymbolFacts, SymbolKind } from '../../../syntax/facts.js';
import type { Definition, Outline, Rule } from '../../../syntax/language.js';
import { isInCode } from '../../../syntax/symbols.js';
import { SyntaxNode } from '../../../syntax/syntax-node.js';
import { hasModifier } from '../../../syntax/outline-rules.js';
import { mendMacros } from './declarations.js';

const MACRO_CALL = /^((?:static\s+)?(?:const\s+)?(_*[A-Z][A-Z\d_]+)\s*\(\s*)("(?:[^"\\\n]|\\.)*"|\w+)(?:\s*,\s*(\w+))?/;
const DEFINE = /^(#[ \t]*define[ \t]+)([\w$]+)(\()?/;

/** A name that the grammar did not see, `offset` into a node. */
function nameAt(node: SyntaxNode, offset: number, name: string): SyntaxNode {
  const start = node.start + offset;
  const line = node.line + node.source.slice(node.start, start).split('\n').length - 1;
  return new SyntaxNode(node.source, node, 'identifier', undefined, 'code', start, start + name.length, line, line);
}

function isIncludeGuard({ source, start }: SyntaxNode, name: string): boolean {
  if (!/_(H|HPP|INCLUDED?)_*$/.test(name)) return false;
  return /ifndef\s+(\w+)\s+$/.exec(source.slice(Math.max(0, start - 200), start))?.[1] === name;
}

const macro: Rule = (node) => {
  const [, directive, name, parenthesis] = (node.source[node.start] === '#' && DEFINE.exec(node.text)) || [];
  if (!directive || !name) return undefined;
  if (isIncludeGuard(node, name)) return undefined;
  return { kind: parenthesis ? 'macro' : 'constant', nameNode: nameAt(node, directive.length, name) };
};

/** `TEST(Suite, name) {`, `SYSCALL_DEFINE1(close, ...) {` and `static DEFINE_MUTEX(lock);`. */
function madeByMacro(node: SyntaxNode, kind: 'function' | 'variable'): Definition | undefined {
  const [, opening, macroName, first, second] = MACRO_CALL.exec(node.source.slice(node.start, node.start + 400)) ?? [];
  if (!opening || !macroName || !first) return undefined;
  const nameNode = nameAt(node, opening.length, first);
  if (kind === 'variable') return /DEFINE_|DECLARE_|_HEAD$/.test(macroName) ? { kind, nameNode } : undefined;
  if (first.startsWith('"')) return { kind: 'test', nameNode, name: first.slice(1, -1) };
  if (/TEST/.test(macroName)) return { kind: 'test', nameNode, name: second ? `${first}.${second}` : first };
  return { kind, nameNode, name: /SYSCALL_DEFINE\d$/.test(macroName) ? `sys_${first}` : first };
}

/** Goes down a declarator to its name. It declares a function if parameters are the nearest thing to that name. */
function declaredBy(declarator: SyntaxNode): { nameNode: SyntaxNode; scopes: string[]; isFunction: boolean } {
  const scopes: string[] = [];
  let isFunction = false;
  for (let node = declarator; ;) {
    if (node.type === 'operator_cast') return { nameNode: node, scopes, isFunction: true };
    if (/^(function|pointer|array|reference)_declarator$/.test(node.type)) isFunction = node.type[0] === 'f';
    const scope = node.field('scope');
    if (scope) scopes.push((scope.field('name') ?? scope).text);
    const inner =
      node.field('declarator') ??
      node.field('name') ??
      (node.type.endsWith('_declarator') ? node.firstChild : undefined);
    if (!inner) return { nameNode: node, scopes, isFunction };
    node = inner;
  }
}

function nameOf({ type, text }: SyntaxNode): string {
  if (type === 'operator_cast') return text.replace(/\s*\(.*/s, '').replace(/\s+/g, ' ');
  return type === 'operator_name' ? text.replace(/\s+(?!\w)/g, '') : text;
}

function kindOfValue(node: SyntaxNode, parent: SymbolFacts | undefined): SymbolKind {
  if (node.type === 'type_definition') return 'type';
  if (node.type === 'field_declaration' || parent?.kind === 'class') return 'property';
  return /^(?:\w+\s+)*?const(?:expr)?\b/.test(node.source.slice(node.start, node.start + 40)) ? 'constant' : 'variable';
}

const isLocal = (node: SyntaxNode, parent: SymbolFacts | undefined): boolean =>
  isInCode(parent) || /_statement$|^(condition_clause|for_range_loop)$/.test(node.parent?.type ?? '');

const declaration: Rule = (node, parent) => {
  const hasBody = node.type === 'function_definition';
  if ((!hasBody && isLocal(node, parent)) || (!hasBody && node.parent?.type === 'friend_declaration')) return undefined;
  if (node.field('type')?.text.length === 1 && MACRO_CALL.test(node.source.slice(node.start, node.start + 400))) {
    return madeByMacro(node, hasBody ? 'function' : 'variable');
  }
  // With a body of its own, the type is the symbol, and takes the name of a typedef.
  if (node.type === 'type_definition' && typeNameOf(node.field('type'))?.parent === node) return undefined;
  return node.fields('declarator').flatMap((declarator): Definition[] => {
    const { nameNode, scopes, isFunction } = declaredBy(declarator);
    const name = nameOf(nameNode);
    const owner = scopes.join('.') || undefined;
    if (!isFunction || node.type === 'type_definition') {
      const isSignature = node.first?.text === 'extern' && declarator.type !== 'init_declarator';
      return hasBody ? [] : [{ kind: kindOfValue(node, parent), nameNode, owner, isSignature }];
    }
    const isInRecord = parent?.kind === 'class' || parent?.kind === 'struct';
    const isConstructor = name === (scopes.at(-1) ?? (isInRecord ? parent.name : undefined));
    const body = node.child('field_initializer_list') ?? node.field('body') ?? node.child('try_statement');
    return [{ kind: isConstructor ? 'constructor' : 'function', nameNode, name, owner, body, isSignature: !hasBody }];
  });
};

/** The tag of a struct, union, enum or class with a body; without a tag, the name that a typedef gives it. */
function typeNameOf(specifier: SyntaxNode | undefined): SyntaxNode | undefined {
  if (!specifier?.field('body')) return undefined;
  const alias = specifier.parent?.type === 'type_definition' ? specifier.parent.field('declarator') : undefined;
  const tag = specifier.field('name');
  return alias?.type === 'type_identifier' && (!tag || tag.text === alias.text) ? alias : tag;
}

const record =
  (kind: SymbolKind): Rule =>
  (node) => {
    const name = typeNameOf(node);
    if (!name) return undefined;
    const { nameNode, scopes } = declaredBy(name);
    return { kind, nameNode, owner: scopes.join('.') || undefined };
  };

export const c: Outline = {
  prepare: mendMacros,
  definitions: {
    comment: macro,
    function_definition: declaration,
    declaration,
    field_declaration: declaration,
    type_definition: declaration,
    expression_statement: (node, parent) => (isLocal(node, parent) ? undefined : madeByMacro(node, 'variable')),
    struct_specifier: record('struct'),
    union_specifier: record('struct'),
    class_specifier: record('class'),
    enum_specifier: record('enum'),
    enumerator: 'variant',
    namespace_definition: 'namespace',
    alias_declaration: (node, parent) => (isLocal(node, parent) ? undefined : { kind: 'type' }),
    concept_definition: 'interface',
  },
  wrappers: ['template_declaration', 'friend_declaration', 'type_definition'],
  accessLabels: { access_specifier: (node) => node.text !== 'private' },
  isExported: (_node, symbol, parent) =>
    parent?.kind === 'struct' ||
    (parent?.kind !== 'class' && !hasModifier(symbol, /\bstatic\b(?! +(__always_)?inline)/)),
  decisions: {
    ...statements,
    ...always('do_statement for_range_loop conditional_expression catch_clause'),
    case_statement: isCase,
  },
};
