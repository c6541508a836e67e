import type { SymbolFacts } from '../facts.js';
import type { Definition, LanguageSpec, Rule } from '../language.js';
import { type Node, NONE, type SyntaxTree } from '../tree.js';

const FUNCTIONS = new Set(['arrow_function', 'function_expression', 'generator_function']);
const CASTS = new Set(['parenthesized_expression', 'as_expression', 'satisfies_expression']);
const TEST_CALL = /^[fx]?(?:describe|it|test|suite|context|bench)(?:\.\w+)*$/;
/** Calls that return the function they are given, in effect. */
const FUNCTION_WRAPPER = /^(?:\w+\.)?(?:memo|forwardRef|useCallback|observer|debounce|throttle|memoize|once|cache)$/;

function withoutCasts(tree: SyntaxTree, value: Node): Node {
  let node = value;
  while (CASTS.has(tree.type(node))) node = tree.firstChild(node);
  return node;
}

/** What a name becomes when it is given a function or a class. */
function definedByValue(tree: SyntaxTree, value: Node, nameNode: Node): Definition | undefined {
  let node = withoutCasts(tree, value);
  while (tree.type(node) === 'call_expression' && FUNCTION_WRAPPER.test(tree.text(tree.child(node, 'function')))) {
    node = tree.firstChild(tree.child(node, 'arguments'));
  }
  const type = tree.type(node);
  if (type !== 'class' && !FUNCTIONS.has(type)) return undefined;
  const kind = type === 'class' ? 'class' : 'function';
  return { kind, nameNode, name: unquoted(tree, nameNode), body: tree.child(node, 'body') };
}

function unquoted(tree: SyntaxTree, node: Node): string {
  return /^(template_)?string$/.test(tree.type(node)) ? tree.text(node).slice(1, -1) : tree.text(node);
}

function isModuleLevel(tree: SyntaxTree, declaration: Node): boolean {
  const holder = tree.parent(declaration);
  const type = tree.type(holder);
  if (holder === 0 || type === 'export_statement' || type === 'ambient_declaration') return true;
  return type === 'statement_block' && /module$|^ambient_declaration$/.test(tree.type(tree.parent(holder)));
}

function isImport(tree: SyntaxTree, value: Node): boolean {
  return /^(?:require|await import)\(/.test(tree.source.slice(tree.start(value), tree.start(value) + 13));
}

function boundNames(tree: SyntaxTree, pattern: Node): Node[] {
  const names: Node[] = [];
  for (let node = pattern; node < tree.after(pattern); node++) {
    const type = tree.type(node);
    if (tree.field(node) === 'right' || tree.field(node) === 'key') node = tree.after(node) - 1;
    else if (type === 'identifier' || type === 'shorthand_property_identifier_pattern') names.push(node);
  }
  return names;
}

const variable: Rule = (tree, node) => {
  const name = tree.child(node, 'name');
  const value = tree.child(node, 'value');
  const callable = tree.type(name) === 'identifier' ? definedByValue(tree, value, name) : undefined;
  if (callable) return callable;
  const declaration = tree.parent(node);
  if (!isModuleLevel(tree, declaration) || isImport(tree, value)) return undefined;
  const kind = tree.source.startsWith('const', tree.start(declaration)) ? 'constant' : 'variable';
  return boundNames(tree, name).map((nameNode) => ({ kind, nameNode }));
};

const field: Rule = (tree, node) => {
  const nameNode = Math.max(tree.child(node, 'name'), tree.child(node, 'property'));
  return definedByValue(tree, tree.child(node, 'value'), nameNode) ?? { kind: 'property', nameNode };
};

const method =
  (isSignature: boolean): Rule =>
  (tree, node) => {
    if (tree.type(tree.parent(node)) === 'object_type' && !isMemberOfNamedType(tree, node)) return undefined;
    const name = unquoted(tree, tree.child(node, 'name'));
    return { kind: name === 'constructor' ? 'constructor' : 'method', name, isSignature };
  };

/** True in an interface or `type A = B & { ... }`, and false in the inline type of a parameter. */
function isMemberOfNamedType(tree: SyntaxTree, member: Node): boolean {
  let holder = tree.parent(tree.parent(member));
  if (tree.type(holder) === 'intersection_type') holder = tree.parent(holder);
  return /^(interface|type_alias)_declaration$/.test(tree.type(holder));
}

/** `exports.go = ...`, `module.exports = ...`, `Queue.prototype.pop = ...` and `app.use = ...`. */
const assignment: Rule = (tree, node, parent) => {
  const left = tree.child(node, 'left');
  if (tree.type(left) !== 'member_expression') return undefined;
  const right = tree.child(node, 'right');
  const definition = definedByValue(tree, right, tree.child(left, 'property'));
  if (!definition && parent) return undefined;
  const target = tree.text(tree.child(left, 'object'));
  if (tree.text(left) === 'module.exports') {
    const ownName = tree.child(right, 'name');
    if (!definition) return undefined;
    return {
      ...definition,
      ...(ownName !== NONE && { nameNode: ownName }),
      name: tree.text(ownName) || 'default',
      exported: true,
    };
  }
  if (target === 'exports' || target === 'module.exports') {
    if (definition) return { ...definition, exported: true };
    const isAlias =
      /^(identifier|assignment_expression|unary_expression)$/.test(tree.type(right)) || isImport(tree, right);
    return isAlias ? undefined : { kind: 'constant', nameNode: tree.child(left, 'property'), exported: true };
  }
  if (!definition) return undefined;
  if (target === 'this') return parent?.kind === 'function' ? { ...definition, kind: 'method' } : undefined;
  const owner = /([\w$]+)\.prototype$/.exec(target)?.[1] ?? (!parent && /^[\w$]+$/.test(target) ? target : undefined);
  if (!owner) return undefined;
  return /^(window|globalThis|global|self)$/.test(owner) ? definition : { ...definition, owner };
};

/** A function in an object that is itself named or exported, as opposed to a callback in an argument. */
const pair: Rule = (tree, node, parent) => {
  const definition = definedByValue(tree, tree.child(node, 'value'), tree.child(node, 'key'));
  if (!definition) return undefined;
  const isReturned = tree.type(tree.parent(tree.parent(node))) === 'return_statement';
  const isNamed = !parent || parent.kind === 'constant' || parent.kind === 'variable';
  return isReturned || isNamed ? { ...definition, kind: definition.kind === 'class' ? 'class' : 'method' } : undefined;
};

const testBlock: Rule = (tree, node) => {
  const argumentList = tree.child(node, 'arguments');
  const title = tree.firstChild(argumentList);
  if (tree.nextSibling(title) === NONE || !/^(template_)?string$/.test(tree.type(title))) return undefined;
  let callee = tree.child(node, 'function');
  if (tree.type(callee) === 'call_expression') callee = tree.child(callee, 'function');
  if (tree.end(callee) - tree.start(callee) > 60 || !TEST_CALL.test(tree.text(callee))) return undefined;
  const callback = tree.children(argumentList).find((argument) => FUNCTIONS.has(tree.type(argument)));
  if (callback === undefined) return undefined;
  return {
    kind: 'test',
    nameNode: title,
    name: unquoted(tree, title).replace(/\s+/g, ' '),
    body: tree.nextSibling(title),
  };
};

const defaultExport: Rule = (tree, node) => {
  const value = tree.child(node, 'value');
  const definition = definedByValue(tree, value, value);
  return definition && { ...definition, name: 'default', exported: true };
};

/** `(function start() { ... })()` and other named function expressions that nothing else names. */
const namedExpression: Rule = (tree, node, parent) =>
  tree.field(node) === 'value' || tree.field(node) === 'right' || parent?.name === tree.text(tree.child(node, 'name'))
    ? undefined
    : { kind: 'function' };

function isExported(symbol: SymbolFacts, parent: SymbolFacts | undefined, tree: SyntaxTree, node: Node): boolean {
  if (parent && parent.kind !== 'module') {
    return parent.exported && !symbol.name.startsWith('#') && !symbol.signature.startsWith('private ');
  }
  const holder = tree.parent(node);
  return tree.type(holder) === 'export_statement' || tree.type(tree.parent(holder)) === 'export_statement';
}

/** The names in `export { a }`, `export default a`, `module.exports = { a }` and `exports.b = a`. */
function listedExports(tree: SyntaxTree): Set<string> {
  const listed: Node[] = [];
  for (const statement of tree.children(0)) {
    const first = tree.firstChild(statement);
    if (tree.type(statement) === 'export_statement' && tree.child(statement, 'source') === NONE) {
      listed.push(first, ...(tree.type(first) === 'export_clause' ? tree.children(first).map((item) => item + 1) : []));
    } else if (tree.type(first) === 'assignment_expression' && /^(module\.)?exports\b/.test(tree.text(first + 1))) {
      const value = tree.child(first, 'right');
      const items = tree.type(value) === 'object' ? tree.children(value) : [];
      listed.push(value, ...items.map((item) => Math.max(item, tree.child(item, 'value'))));
    }
  }
  return new Set(listed.filter((node) => tree.type(node).endsWith('identifier')).map((node) => tree.text(node)));
}

const shared: Omit<LanguageSpec, 'id' | 'extensions'> = {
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
    property_identifier: (tree, node) =>
      tree.type(tree.parent(node)) === 'enum_body' ? { kind: 'variant', nameNode: node } : undefined,
    internal_module: 'module',
    module: (tree, node) => ({ kind: 'module', name: unquoted(tree, tree.child(node, 'name')) }),
    method_definition: method(false),
    method_signature: method(true),
    abstract_method_signature: method(true),
    property_signature: (tree, node) => (isMemberOfNamedType(tree, node) ? { kind: 'property' } : undefined),
    public_field_definition: field,
    field_definition: field,
    variable_declarator: variable,
    assignment_expression: assignment,
    pair,
    call_expression: testBlock,
    export_statement: defaultExport,
  },
  wrappers: ['export_statement', 'lexical_declaration', 'variable_declaration', 'ambient_declaration'],
  decorators: ['decorator'],
  leaves: [
    'identifier',
    'property_identifier',
    'type_identifier',
    'string_fragment',
    'number',
    'regex',
    'predefined_type',
  ],
  isExported,
  finish(symbols, tree) {
    const listed = listedExports(tree);
    if (listed.size === 0) return;
    for (const symbol of symbols) {
      const parent = symbols[symbol.parent];
      if (!parent) symbol.exported ||= listed.has(symbol.owner ?? symbol.name);
      else if (parent.kind === 'class') symbol.exported = isExported(symbol, parent, tree, NONE);
    }
  },
};

export const typescript: LanguageSpec = { id: 'typescript', extensions: ['.ts', '.mts', '.cts'], ...shared };
export const tsx: LanguageSpec = { id: 'tsx', extensions: ['.tsx'], ...shared };
export const javascript: LanguageSpec = { id: 'javascript', extensions: ['.js', '.jsx', '.mjs', '.cjs'], ...shared };
