import { always, isShortCircuit } from '../../syntax/complexity.js';
import { type Definition, entryOf, type Outline, type Rule } from '../../syntax/language.js';
import type { SyntaxNode } from '../../syntax/syntax-node.js';
import { isInCode } from '../../syntax/symbols.js';
import { testBlock, unquoted } from '../../syntax/outline-rules.js';

const TEST_CALL = /^[xf]?(describe|context|it|specify|feature|scenario|test|should|shared_examples(_for)?)$/;
const ACCESS: Record<string, boolean> = { public: true, protected: true, private: false };

/** `class A::B` is `B`, owned by `A`. */
const scoped =
  (kind: 'class' | 'module'): Rule =>
  (node) => {
    const name = node.field('name');
    return { kind, nameNode: name?.field('name') ?? name, owner: name?.field('scope')?.text.replaceAll('::', '.') };
  };

const method: Rule = (node, parent) => {
  const object = node.field('object');
  const isPrivate = node.parent?.parent?.field('method')?.text === 'private';
  return {
    kind: parent?.kind === 'module' || object ? 'method' : 'function',
    owner: object?.type === 'constant' ? object.text : undefined,
    exported: isPrivate ? false : undefined,
  };
};

function namedByLiteral(kind: 'method' | 'property', literal: SyntaxNode | undefined): Definition[] {
  const name = unquoted(literal?.text.replace(/^:/, '') ?? '');
  const isLiteral = literal?.type === 'simple_symbol' || (literal?.type === 'string' && !name.includes('#{'));
  return isLiteral ? [{ kind, nameNode: literal, name }] : [];
}

const call: Rule = (node) => {
  const name = node.field('method')?.text ?? '';
  const first = node.field('arguments')?.firstChild;
  if (node.field('receiver') && node.field('receiver')?.text !== 'RSpec') return undefined;
  if (TEST_CALL.test(name)) return testBlock(first, node.field('block'));
  if (/^(?:belongs_to|has_one|has_many|has_and_belongs_to_many)$/.test(name)) return namedByLiteral('property', first);
  if (name === 'scope' && first?.nextChild?.type === 'lambda') return namedByLiteral('method', first);
  if (name === 'define_method' || name === 'alias_method') return namedByLiteral('method', first);
  if (!/^[cm]?attr_(reader|writer|accessor)$/.test(name)) return undefined;
  return first?.parent?.children.flatMap((literal) => namedByLiteral('property', literal));
};

const constant: Rule = (node, parent) => {
  const nameNode = node.field('left');
  if (nameNode?.type !== 'constant' || isInCode(parent)) return undefined;
  const isClass = /^(Struct\.new|Class\.new|Data\.define)\b/.test(node.field('right')?.text ?? '');
  return { kind: isClass ? 'class' : 'constant', nameNode };
};

export const ruby: Outline = {
  definitions: {
    class: scoped('class'),
    module: scoped('module'),
    method,
    singleton_method: method,
    alias: (node) => ({ kind: 'method', name: node.field('name')?.text.replace(/^:/, '') }),
    assignment: constant,
    call,
  },
  accessLabels: {
    identifier: (node) => (node.parent?.type === 'body_statement' ? entryOf(ACCESS, node.text) : undefined),
  },
  decisions: {
    ...always('if unless elsif while until for when in_clause rescue conditional'),
    ...always('if_modifier unless_modifier while_modifier until_modifier rescue_modifier'),
    binary: isShortCircuit,
  },
};
