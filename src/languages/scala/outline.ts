import { always, isCase, isShortCircuit } from '../../syntax/complexity.js';
import type { Outline, Rule } from '../../syntax/language.js';
import { blank } from '../../syntax/lines.js';
import { isType } from '../../syntax/facts.js';
import { strayBodyOf } from './body.js';
import { callable, each, hasModifier, testBlock } from '../../syntax/outline-rules.js';

const MEMBER_HOLDERS = /^(compilation_unit|template_body|with_template_body|enum_body)$/;

const type =
  (kind: 'class' | 'trait'): Rule =>
  (node) => ({ kind, body: strayBodyOf(node), last: strayBodyOf(node) });

const values: Rule = (node, parent) => {
  const isInStrayBody = node.parent?.type === 'block' && node.parent.endLine === parent?.endLine && isType(parent.kind);
  if (!isInStrayBody && !MEMBER_HOLDERS.test(node.parent?.type ?? '')) return undefined;
  const pattern = node.field('pattern');
  const names = pattern ? (pattern.first ? pattern.children : [pattern]) : node.fields('name');
  const kind = parent ? 'property' : node.child('val') ? 'constant' : 'variable';
  return each(
    names.filter(({ type }) => type.endsWith('identifier') && type !== 'type_identifier'),
    kind,
  );
};

/** `test("title") { ... }` */
const test: Rule = (node) => {
  const head = node.field('function');
  const title = head?.field('arguments')?.firstChild;
  const isTest = title?.type === 'string' && /^(test|describe|it|property|suite)$/.test(head?.first?.text ?? '');
  return isTest ? testBlock(title, node.field('arguments')) : undefined;
};

/** The grammar knows no modifier before `enum`, no pattern `()`, no variable `end`, and not the forms of `given` that came with Scala 3.6. */
const withoutUnknownSyntax = (text: string): string =>
  text
    .replace(/\b(?:private|protected)(?:\[\w+\])? enum\b/g, (words) => 'enum'.padEnd(words.length))
    .replace(/\bcase \(\)/g, 'case _ ')
    .replace(/^([ \t]*)end(?=\.| [-+*<>=]+ \w| \w+ [^\s/])/gm, '$1END')
    .replace(/(?<=\bgiven (?:\w+: )?)(?:(?:\[.*?\]|\(.*?\)) => )+/g, blank);

export const scala: Outline = {
  prepare: withoutUnknownSyntax,
  definitions: {
    class_definition: type('class'),
    object_definition: type('class'),
    package_object: 'module',
    trait_definition: type('trait'),
    enum_definition: 'enum',
    simple_enum_case: 'variant',
    full_enum_case: 'variant',
    type_definition: 'type',
    given_definition: (node) => ({ kind: 'constant', nameNode: node.field('name') ?? node.field('return_type') }),
    function_definition: (node) => ({ kind: node.field('name')?.text === 'this' ? 'constructor' : 'function' }),
    function_declaration: callable('function'),
    val_definition: values,
    var_definition: values,
    val_declaration: values,
    var_declaration: values,
    call_expression: test,
  },
  decorators: { annotation: true },
  isExported: (_node, symbol) => !hasModifier(symbol, /\bprivate\b(?!\[)/),
  decisions: {
    ...always('if_expression while_expression do_while_expression for_expression'),
    infix_expression: isShortCircuit,
    case_clause: isCase,
  },
};
