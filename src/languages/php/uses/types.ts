// Types as the language writes them, and as doc comments do.
import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, NOTHING, Op, UNKNOWN, Use } from '../../../syntax/uses/facts.js';
import { allOf, firstType, unionOfTypes } from '../../../syntax/uses/handlers.js';
import { typeFromText } from '../../../syntax/uses/type-text.js';
import type { Handler, Handlers, Walker } from '../../../syntax/uses/walker.js';
import { holderOf, named, selfOf } from './names.js';

/** A type in a doc comment, which may hold spaces between its brackets. */
const TYPE = String.raw`(?:[^\s<({]|<[^\n]*?>(?![,>])|\([^)\n]*\)(?:: ?)?|\{[^}\n]*\})+`;
const SCALAR = /^(?:bool(?:ean)?|int(?:eger)?|float|double|true|\w*string|resource)$/;
const OPEN = /^(?:mixed|object|callable|Closure)$/;

/** The doc comment that stands before a node. */
export function docOf({ source, start }: SyntaxNode): string {
  let end = start;
  while (end > 0 && source[end - 1]! <= ' ') end--;
  return source.endsWith('*/', end) ? source.slice(source.lastIndexOf('/*', end - 2), end) : '';
}

/** Each `@tag Type $name` of a doc comment. */
export function tagsIn(doc: string, tag: string): { type: string; name?: string; at: number }[] {
  if (!doc.includes(tag)) return [];
  const pattern = new RegExp(
    String.raw`@(?:phpstan-|psalm-)?${tag}(?:-\w+)? +(?:static +(?=\S+ +\w+\())?(${TYPE})(?: +(?:\.\.\.|&)?(\$\w+|\w+(?=\()))?`,
    'dg',
  );
  return [...doc.matchAll(pattern)].map((match) => ({
    type: match[1]!,
    name: match[2],
    at: (match.indices![2] ?? match.indices![1]!)[0],
  }));
}

function keyword(name: string, args: Expr[], walker: Walker): Expr | undefined {
  if (/^(?:self|static|\$this)$/.test(name)) return selfOf(walker);
  if (/^(?:null|void|never|false)$/.test(name)) return NOTHING;
  if (/^(?:(?:non_empty_)?(?:array|list)|iterable)$/.test(name)) return walker.builtin('Array', args.at(-1) ?? UNKNOWN);
  if (name === 'class_string') return args[0] ? walker.add(Op.ClassOf, args[0]) : UNKNOWN;
  return SCALAR.test(name) ? walker.builtin('scalar') : OPEN.test(name) ? UNKNOWN : undefined;
}

export function docType(text: string | undefined, at: SyntaxNode, walker: Walker): Expr {
  if (!text) return UNKNOWN;
  const plain = text
    .replace(/\{.*\}|\b(callable|Closure)\(.*/g, '$1')
    .replaceAll('-', '_')
    .replace(/(?<!\w)\\/g, '$.')
    .replaceAll('\\', '.');
  return typeFromText(plain, walker, (name, args, dotted) => {
    const [first, ...path] = name.split('.');
    const last = path.pop() ?? '';
    const known = keyword(first === '$' ? last : name, args, walker);
    if (known !== undefined) return known;
    const type = walker.instance(
      first === '$' ? walker.memberOf(holderOf(path, true, at, walker), last) : dotted(),
      args,
    );
    // A generic class is mostly a collection of its last argument.
    return args.length > 0 ? allOf([type, walker.builtin('Array', args.at(-1)!)], walker) : type;
  });
}

/** A doc comment wins where it can say more than the language does. Undefined if neither gives a type. */
export function declaredType(
  written: SyntaxNode | undefined,
  documented: string | undefined,
  at: SyntaxNode,
  walker: Walker,
): Expr | undefined {
  const type = written && walker.type(written);
  const saysMore = documented && (!type || /[<[]|static|\$this/.test(documented));
  return saysMore ? walker.firstKnown(docType(documented, at, walker), type ?? UNKNOWN) : type;
}

const className: Handler = (node, walker) =>
  keyword(node.text.replace(/^\\/, ''), [], walker) ?? walker.instance(named(node, walker, Use.Type));

export const types: Handlers = {
  name: className,
  qualified_name: className,
  relative_name: className,
  primitive_type: className,
  named_type: firstType,
  optional_type: firstType,
  type_list: unionOfTypes,
  union_type: unionOfTypes,
  disjunctive_normal_form_type: unionOfTypes,
  intersection_type: (node, walker) => allOf(walker.types(node), walker),
};
