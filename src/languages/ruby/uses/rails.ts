// The macros of Rails and of `Forwardable`, which declare methods and name them by symbols.
import { camelised, singular } from '../../../frameworks/shared/common.js';
import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, Field, Flag, Kind, Op, UNKNOWN, Use } from '../../../syntax/uses/facts.js';
import { unparsedName } from '../../../syntax/uses/handlers.js';
import type { Walker } from '../../../syntax/uses/walker.js';
import { generatedMethod, parameters, selfOf, setSelf, visitStatements } from './definitions.js';

const CALLBACK = /^(?:(?:prepend_|append_)?(?:before|after|around)_\w+|validate|layout)$/;
/** Options whose values name methods. */
const NAMES_METHOD = /^(?:if|unless|with|guard)$/;

/** The word of `:total` or `'total'`. */
export function wordOf(node: SyntaxNode | undefined): SyntaxNode | undefined {
  const word =
    node && /symbol$|^string$/.test(node.type) ? /^[:'"]?([\w:]+[?!=]?)['"]?$/.exec(node.text)?.[1] : undefined;
  return word ? unparsedName(node!.source, node!.start + node!.text.indexOf(word), word, node!.line) : undefined;
}

/** A call of the method that a symbol names. */
export function callBySymbol(symbol: SyntaxNode | undefined, receiver: Expr, walker: Walker): Expr {
  const word = wordOf(symbol);
  const call = word ? walker.resultOf(walker.memberOf(receiver, word.text)) : UNKNOWN;
  if (word) walker.site(word, word.text, call, Use.Call);
  return call;
}

const keyOf = (pair: SyntaxNode): string => pair.field('key')?.text.replace(':', '') ?? '';
const option = (args: SyntaxNode[], key: string): SyntaxNode | undefined =>
  args.find((each) => keyOf(each) === key)?.field('value');

function association(macro: string, [symbol, ...rest]: SyntaxNode[], walker: Walker): void {
  const [name, isMany] = [wordOf(symbol)?.text, macro.endsWith('many')];
  const reader = name && generatedMethod(symbol!, '', walker);
  if (!reader) return;
  const source = wordOf(option(rest, 'source'))?.text ?? name;
  const [first = '', ...path] = (
    wordOf(option(rest, 'class_name'))?.text ?? camelised(isMany ? singular(source) : source)
  )
    .split('::')
    .filter(Boolean);
  const model = option(rest, 'polymorphic')
    ? UNKNOWN
    : walker.instance(path.reduce((holder, each) => walker.memberOf(holder, each), walker.named(first)));
  // The class is a guess by the name, and one that the project lacks says nothing.
  const held = walker.add(Op.Intersection, walker.list([model, UNKNOWN]));
  walker.setType(reader, undefined, isMany ? walker.builtin('Relation', held) : held);
}

/** `scope :recent, -> { ... }` is a method of the class. */
function scope([symbol, body]: SyntaxNode[], walker: Walker): void {
  const declaration = symbol && generatedMethod(symbol, '', walker);
  if (!declaration) return;
  walker.flag(declaration, Flag.Static);
  walker.setType(declaration, undefined, walker.builtin('Relation', walker.add(Op.This, walker.container)));
  if (body) walker.set(declaration, Field.EndLine, body.endLine);
  const self = selfOf(walker);
  walker.inside(declaration, () => {
    setSelf(self, walker);
    parameters(body?.field('parameters'), walker);
    walker.body(() => visitStatements(body?.field('body') ?? body?.field('block'), walker));
  });
}

/** Each name is a method that calls the one of that name on what `holder` gives. */
function delegate(
  symbols: SyntaxNode[],
  holder: SyntaxNode | undefined,
  prefix: SyntaxNode | undefined,
  walker: Walker,
): void {
  const self = walker.add(Op.This, walker.container);
  const name = holder?.text.replace(/^:/, '') ?? '';
  const target = name.startsWith('@')
    ? walker.memberOf(self, `@own ${name}`)
    : name === 'class'
      ? walker.add(Op.ClassOf, self)
      : wordOf(holder)
        ? callBySymbol(holder, self, walker)
        : walker.visit(holder);
  for (const symbol of symbols) {
    const declaration = generatedMethod(symbol, '', walker);
    if (!declaration) continue;
    if (prefix)
      walker.set(declaration, Field.Name, walker.nameId(`${wordOf(prefix)?.text ?? name}_${wordOf(symbol)?.text}`));
    walker.setType(
      declaration,
      undefined,
      walker.inside(declaration, () => callBySymbol(symbol, target, walker)),
    );
  }
}

/** Handles a call with no receiver in the body of a class. False if its arguments are still to be visited. */
export function railsMacro(name: string, args: SyntaxNode[], walker: Walker): boolean {
  if (walker.get(walker.container, Field.Kind) !== Kind.Type) return false;
  const self = walker.add(Op.This, walker.container);
  const symbols = args.filter((each) => each.type.endsWith('symbol'));
  const options = args.flatMap((each) => (NAMES_METHOD.test(keyOf(each)) && each.field('value')) || []);
  const named = [
    ...(CALLBACK.test(name) ? symbols : []),
    ...options.flatMap((each) => (each.type === 'array' ? each.children : each)),
  ];
  for (const each of named) if (each.type.endsWith('symbol')) callBySymbol(each, self, walker);
  if (/^(?:belongs_to|has_one|has_many|has_and_belongs_to_many)$/.test(name)) association(name, args, walker);
  else if (name === 'delegate') delegate(symbols, option(args, 'to'), option(args, 'prefix'), walker);
  else if (/^def_delegators?$/.test(name))
    delegate(args.slice(1, name.endsWith('s') ? undefined : 2), args[0], undefined, walker);
  else if (/^(?:class_attribute|[cm]attr_\w+)$/.test(name))
    for (const each of symbols)
      for (const flags of [0, Flag.Static]) walker.flag(generatedMethod(each, '', walker) ?? 0, flags);
  const isScope = name === 'scope' && args[1] !== undefined && args[1].type !== 'pair';
  if (isScope) scope(args, walker);
  return isScope;
}
