import { always, statements } from '../../syntax/complexity.js';
import type { SymbolFacts } from '../../syntax/facts.js';
import type { Definition, Outline, Rule } from '../../syntax/language.js';
import { blank } from '../../syntax/lines.js';
import type { SyntaxNode } from '../../syntax/syntax-node.js';
import { testBlock } from '../../syntax/outline-rules.js';

const FUNCTIONS = new Set(['arrow_function', 'function_expression', 'generator_function']);
const CASTS = new Set(['parenthesized_expression', 'as_expression', 'satisfies_expression']);
const TEST_CALL = /^[fx]?(?:describe|it|test|suite|context|bench)(?:\.\w+)*$/;
/** Calls that return the function they are given, in effect. */
const FUNCTION_WRAPPER = /^(?:\w+\.)?(?:memo|forwardRef|useCallback|observer|debounce|throttle|memoize|once|cache)$/;

const isString = (node?: SyntaxNode): boolean => node?.type === 'string' || node?.type === 'template_string';
const nameOf = (node?: SyntaxNode): string | undefined => (isString(node) ? node?.text.slice(1, -1) : node?.text);

function unwrapped(value: SyntaxNode | undefined): SyntaxNode | undefined {
  let node = value;
  for (;;) {
    if (node && CASTS.has(node.type)) node = node.firstChild;
    else if (node?.type === 'call_expression' && FUNCTION_WRAPPER.test(node.first?.text ?? ''))
      node = node.field('arguments')?.firstChild;
    else return node;
  }
}

/** What a name becomes when it is given a function or a class. */
function definedByValue(value: SyntaxNode | undefined, nameNode: SyntaxNode | undefined): Definition | undefined {
  const node = unwrapped(value);
  if (!node || (node.type !== 'class' && !FUNCTIONS.has(node.type))) return undefined;
  const kind = node.type === 'class' ? 'class' : 'function';
  return { kind, nameNode, name: nameOf(nameNode), body: node.field('body') };
}

function isModuleLevel({ parent: holder }: SyntaxNode): boolean {
  if (!holder?.parent || holder.type === 'export_statement' || holder.type === 'ambient_declaration') return true;
  return holder.type === 'statement_block' && /module$|^ambient_declaration$/.test(holder.parent.type);
}

const isImport = (value?: SyntaxNode): boolean => /^(?:require|await import)\(/.test(value?.text ?? '');

function boundNames(pattern: SyntaxNode): SyntaxNode[] {
  if (pattern.role === 'right' || pattern.role === 'key') return [];
  const isName = pattern.type === 'identifier' || pattern.type === 'shorthand_property_identifier_pattern';
  return isName ? [pattern] : pattern.children.flatMap(boundNames);
}

const variable: Rule = (node) => {
  const name = node.field('name');
  const value = node.field('value');
  const callable = name?.type === 'identifier' ? definedByValue(value, name) : undefined;
  if (callable || !name || !node.parent || !isModuleLevel(node.parent) || isImport(value)) return callable;
  const kind = node.parent.first?.type === 'const' ? 'constant' : 'variable';
  return boundNames(name).map((nameNode) => ({ kind, nameNode }));
};

const field = (node: SyntaxNode): Definition => {
  const nameNode = node.field('name') ?? node.field('property');
  return definedByValue(node.field('value'), nameNode) ?? { kind: 'property', nameNode, name: nameOf(nameNode) };
};

/** True in an interface or `type A = B & { ... }`, and false in the inline type of a parameter. */
function isMemberOfNamedType(member: SyntaxNode): boolean {
  let holder = member.parent?.parent;
  while (holder?.type === 'intersection_type') holder = holder.parent;
  return holder?.type === 'interface_declaration' || holder?.type === 'type_alias_declaration';
}

const method: Rule = (node) => {
  if (node.parent?.type === 'object_type' && !isMemberOfNamedType(node)) return undefined;
  const name = nameOf(node.field('name'));
  return { kind: name === 'constructor' ? 'constructor' : 'method', name, isSignature: !node.field('body') };
};

function commonJsExport(left: SyntaxNode, right: SyntaxNode): Definition | undefined {
  const isWhole = left.text === 'module.exports';
  const ownName = isWhole ? right.field('name') : undefined;
  const nameNode = ownName ?? left.field('property');
  const definition = definedByValue(right, nameNode);
  if (definition) return { ...definition, name: isWhole && !ownName ? 'default' : definition.name, exported: true };
  const isAlias = /^(identifier|unary_expression)$/.test(right.type) || isImport(right);
  return isWhole || isAlias ? undefined : { kind: 'constant', nameNode, exported: true };
}

/** `res.set = res.header = function` names it twice. */
const assignments: Rule = (node, parent) => {
  if (node.role === 'right' && node.parent?.type === node.type) return undefined;
  const lefts: (SyntaxNode | undefined)[] = [];
  let right: SyntaxNode | undefined = node;
  for (; right?.type === node.type; right = right.field('right')) lefts.push(right.field('left'));
  return lefts.flatMap((left) => (left?.type === 'member_expression' && right && assigned(left, right, parent)) || []);
};

/** `exports.go = ...`, `module.exports = ...`, `Queue.prototype.pop = ...` and `app.use = ...`. */
function assigned(left: SyntaxNode, right: SyntaxNode, parent: SymbolFacts | undefined): Definition | undefined {
  const target = left.first?.text ?? '';
  if (!parent && /^(module\.)?exports(\.[\w$]+)?$/.test(left.text)) return commonJsExport(left, right);
  const definition = definedByValue(right, left.field('property'));
  if (!definition) return undefined;
  if (target === 'this') return parent?.kind === 'function' ? { ...definition, kind: 'method' } : undefined;
  const prototypeOf = /^(?:[\w$]+\.)*([\w$]+)\.prototype$/.exec(target)?.[1];
  if (prototypeOf) return { ...definition, owner: prototypeOf };
  if (/^(window|globalThis|global|exports|module\.exports)$/.test(target)) return definition;
  return !parent && /^[\w$.]+$/.test(target) ? { ...definition, owner: target } : undefined;
}

/** A function in an object that is named, exported or returned, as opposed to a callback in an argument. */
const pair: Rule = (node, parent) => {
  const definition = definedByValue(node.field('value'), node.field('key'));
  if (!definition) return undefined;
  const isReturned = node.parent?.parent?.type === 'return_statement';
  const isNamed = !parent || parent.kind === 'constant' || parent.kind === 'variable';
  return isReturned || isNamed ? { ...definition, kind: definition.kind === 'class' ? 'class' : 'method' } : undefined;
};

const test: Rule = (node) => {
  const title = node.field('arguments')?.firstChild;
  const second = title?.nextChild;
  if (!second || !isString(title)) return undefined;
  const callee = node.first?.type === 'call_expression' ? node.first.first : node.first;
  if (!TEST_CALL.test(callee?.text ?? '')) return undefined;
  if (!FUNCTIONS.has(second.type) && !FUNCTIONS.has(second.nextChild?.type ?? '')) return undefined;
  return testBlock(title, second);
};

const defaultExport: Rule = (node) => {
  const value = node.field('value');
  const definition = definedByValue(value, node.child('default'));
  const nameNode = unwrapped(value)?.field('name') ?? definition?.nameNode;
  return definition && { ...definition, nameNode, name: nameNode?.text, exported: true };
};

/** `(function start() { ... })()` and other named function expressions that nothing else names. */
const namedExpression: Rule = (node, parent) =>
  parent && (parent.name === node.field('name')?.text || parent.nameLine === node.line)
    ? undefined
    : { kind: 'function' };

const isPublicMember = (symbol: SymbolFacts, parent: SymbolFacts): boolean =>
  parent.exported && !symbol.name.startsWith('#') && !symbol.signature.startsWith('private ');

/** The names in `export { a }`, `export default a`, `module.exports = { a }` and `exports.b = a`. */
function listedExports(statement: SyntaxNode): (SyntaxNode | undefined)[] {
  const first = statement.firstChild;
  if (statement.type === 'export_statement' && !statement.field('source')) {
    return first?.type === 'export_clause' ? first.children.map((item) => item.field('name')) : [first];
  }
  if (first?.type !== 'assignment_expression' || !/^(module\.)?exports\b/.test(first.text)) return [];
  const value = first.field('right');
  return value?.type === 'object' ? value.children.map((item) => item.field('value') ?? item) : [value];
}

function markListedExports(symbols: SymbolFacts[], root: SyntaxNode): void {
  const names = root.children.flatMap(listedExports).filter((node) => node?.type.endsWith('identifier'));
  const listed = new Set(names.map((node) => node?.text));
  if (listed.size === 0) return;
  for (const symbol of symbols) {
    const parent = symbols[symbol.parent];
    if (!parent) symbol.exported ||= listed.has(symbol.owner ?? symbol.name);
    else if (parent.kind === 'class') symbol.exported = isPublicMember(symbol, parent);
  }
}

export const javascript: Outline = {
  definitions: {
    function_declaration: 'function',
    generator_function_declaration: 'function',
    function_signature: () => ({ kind: 'function', isSignature: true }),
    function_expression: namedExpression,
    class_declaration: 'class',
    abstract_class_declaration: 'class',
    interface_declaration: 'interface',
    type_alias_declaration: 'type',
    enum_declaration: 'enum',
    enum_assignment: 'variant',
    property_identifier: (node) =>
      node.parent?.type === 'enum_body' ? { kind: 'variant', nameNode: node } : undefined,
    internal_module: 'module',
    module: (node) => ({ kind: 'module', name: nameOf(node.field('name')) }),
    method_definition: method,
    method_signature: method,
    abstract_method_signature: method,
    property_signature: (node) => (isMemberOfNamedType(node) ? field(node) : undefined),
    public_field_definition: field,
    field_definition: field,
    variable_declarator: variable,
    assignment_expression: assignments,
    pair,
    call_expression: test,
    export_statement: defaultExport,
  },
  wrappers: ['export_statement', 'lexical_declaration', 'variable_declaration', 'ambient_declaration'],
  decorators: { decorator: true },
  isExported: (node, symbol, parent) =>
    parent && parent.kind !== 'module' ? isPublicMember(symbol, parent) : isInExport(node),
  finish: markListedExports,
  decisions: {
    ...statements,
    ...always('for_in_statement do_statement switch_case catch_clause ternary_expression'),
  },
};

function isInExport({ parent }: SyntaxNode): boolean {
  for (let holder = parent; holder && javascript.wrappers?.includes(holder.type); holder = holder.parent) {
    if (holder.type === 'export_statement') return true;
  }
  return false;
}

const INDENTED_ANGLE = /[ \t]<(?<=^[ \t]+<)(?=[A-Z]|const |$)/gm;

/** The last line of code above the one that holds `offset`, without a comment at its end. */
function codeAbove(text: string, offset: number): string {
  for (let end = text.lastIndexOf('\n', offset); end > 0;) {
    const start = text.lastIndexOf('\n', end - 1);
    const line = text.slice(start + 1, end);
    if (!/^\s*(?:\/[/*]|\*|$)/.test(line)) return line.replace(/\s\/\/.*/, '').trimEnd();
    end = start;
  }
  return '';
}

/** Without semicolons, the grammar reads a generic call signature as type arguments of the member above it. */
const separateSignatures = (text: string): string =>
  text.replace(INDENTED_ANGLE, (angle, offset: number) =>
    /(?:[\w\])}]|(?<!=)>)$/.test(codeAbove(text, offset).slice(-2)) ? ';<' : angle,
  );

/** The grammar does not know `export type * from`, which names what `export * from` does, nor `f<typeof import('a')>()`. */
const prepare = (text: string): string =>
  separateSignatures(text)
    .replace(/\b(export\s+)type(?=\s*\*)/g, '$1    ')
    .replace(/<(?<=\w<)typeof import\([^()\n]*\)>(?=\()/g, blank);

export const typescript: Outline = { ...javascript, prepare };
