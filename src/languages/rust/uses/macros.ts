// The grammar gives a macro's arguments and body as bare tokens. This reads the paths, calls and bindings among them,
// and passes over everything else.
import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, Flag, Kind, NOTHING, Op, UNKNOWN, Use } from '../../../syntax/uses/facts.js';
import type { Handlers, Walker } from '../../../syntax/uses/walker.js';
import { MACRO_MARK, marked, prefix, qualifier } from './paths.js';
import { field, fieldAt, payload, UNWRAP } from './patterns.js';

const NAME = /^(?:identifier|self|super|crate|metavariable|primitive_type|default|union|gen)$/;
const KEYWORD = /^(?:else|in|move|ref|dyn|extern|_)$/;
const DECLARING = /^(?:fn|struct|enum|trait|mod|type|')$/;
const DIVERGING = /^(?:panic|unreachable|unimplemented|todo|bail)$/;
const MAX_ANGLE_TOKENS = 100;

const isName = (token: SyntaxNode | undefined): boolean =>
  token !== undefined && NAME.test(token.type) && !KEYWORD.test(token.text);
const isGroup = (token: SyntaxNode | undefined, opener: string): boolean =>
  token?.type === 'token_tree' && token.first?.type === opener;

/** Makes the newest site, which is `name`, a call of `callee`; the arguments are read afterwards. */
function callOf(name: SyntaxNode, callee: Expr, walker: Walker, readArguments: (call: Expr) => Expr[]): Expr {
  const call = walker.callVisited(name, callee, []);
  const list = walker.list(readArguments(call));
  walker.uses.expressions[call * 3 + 2] = list;
  return call;
}

function invoke(name: SyntaxNode, target: Expr | undefined, group: SyntaxNode | undefined, walker: Walker): Expr {
  const key = name.text + MACRO_MARK;
  const local = target === undefined ? walker.locals.find(key)?.value : undefined;
  if (local) walker.site(name, name.text, local, Use.Value);
  walker.callVisited(name, local ?? marked(name, key, target, Use.Value, walker), []);
  const [first = UNKNOWN] = readGroup(group, walker);
  if (name.text === 'vec') return walker.builtin('Vec', first);
  if (name.text === 'format') return walker.builtin('String');
  if (name.text === 'try' || name.text === 'ready') return walker.memberOf(first, UNWRAP);
  return DIVERGING.test(name.text) ? NOTHING : UNKNOWN;
}

/** The value of each part between commas or semicolons. `call` is the call that they are the arguments of. */
function readGroup(group: SyntaxNode | undefined, walker: Walker, call: Expr = UNKNOWN): Expr[] {
  return walker.locals.isolated(() => new TokenReader(group?.first, walker).parts(call));
}

class TokenReader {
  constructor(
    private token: SyntaxNode | undefined,
    private readonly walker: Walker,
  ) {
    if (/^[([{]$/.test(token?.type ?? '')) this.#advance();
  }

  parts(call: Expr): Expr[] {
    const values: Expr[] = [];
    while (this.token && !/^[)\]}]$/.test(this.token.type)) {
      const isClosure = call && /^(?:\|\|?|move)$/.test(this.token.text);
      values.push(this.#run(/^[,;)\]}]$/, isClosure ? this.walker.add(Op.Argument, call, values.length) : UNKNOWN));
      this.#advance();
    }
    return values;
  }

  #advance(): SyntaxNode | undefined {
    const passed = this.token;
    do this.token = this.token?.next;
    while (this.token?.sort === 'comment');
    return passed;
  }

  #take(type: string): boolean {
    return this.token?.type === type && this.#advance() !== undefined;
  }

  /** Reads up to a token of the type `end`. The value is known only if one operand is all there is. */
  #run(end: RegExp, expected: Expr = UNKNOWN): Expr {
    const values: Expr[] = [];
    while (this.token && !end.test(this.token.type)) {
      const { type } = this.token;
      if (type === 'let' || type === 'for') this.#binding();
      else if (values.length === 0 && (type === '|' || type === '||')) return this.#closure(end, expected);
      else if (isName(this.token) || type === 'token_tree' || type === 'token_repetition' || /literal$/.test(type)) {
        values.push(this.#postfix(this.#operand()));
      } else {
        this.#advance();
        if (DECLARING.test(type) ? isName(this.token) : type === '#' && isGroup(this.token, '[')) this.#advance();
        if (type === '=' || type === ':') values.length = 0;
      }
    }
    return values.length === 1 ? values[0]! : UNKNOWN;
  }

  #operand(): Expr {
    const { walker } = this;
    let name = this.#advance()!;
    if (name.type.endsWith('literal')) return walker.builtin(name.type.includes('string') ? 'str' : 'scalar');
    if (!isName(name)) {
      const values = readGroup(name, walker);
      if (isGroup(name, '[')) return walker.builtin('Vec', values[0] ?? UNKNOWN);
      return values.length > 1 && name.first?.type === '(' ? walker.tuple(values) : (values.at(-1) ?? UNKNOWN);
    }
    // A field's name in a struct, or a named argument.
    if (this.token?.type === ':' || this.token?.type === '=') return UNKNOWN;
    let target: Expr | undefined;
    while (this.#take('::')) {
      if (this.#skipAngles()) continue;
      target = qualifier(name, target, walker);
      if (!isName(this.token)) return UNKNOWN;
      name = this.#advance()!;
    }
    if (name.type === 'metavariable') return UNKNOWN;
    if (this.token?.type === '!' && this.token.next?.type === 'token_tree' && this.#advance()) {
      return invoke(name, target, this.#advance(), walker);
    }
    const value = target === undefined ? walker.name(name) : walker.member(target, name);
    return this.#called(name, value);
  }

  #called(name: SyntaxNode, callee: Expr): Expr {
    const group = isGroup(this.token, '(') ? this.#advance() : undefined;
    return group ? callOf(name, callee, this.walker, (call) => readGroup(group, this.walker, call)) : callee;
  }

  #postfix(operand: Expr): Expr {
    const { walker } = this;
    for (let value = operand; ;) {
      if (this.#take('?')) value = walker.memberOf(value, UNWRAP);
      else if (isGroup(this.token, '[')) {
        const isRange = this.token?.child('..') ?? this.token?.child('..=');
        readGroup(this.#advance(), walker);
        if (!isRange) value = walker.memberOf(value, '@index');
      } else if (this.#take('.') && this.token) value = this.#member(value, this.#advance()!);
      else return value;
    }
  }

  #member(target: Expr, name: SyntaxNode): Expr {
    const { walker } = this;
    if (name.type === 'await') return walker.memberOf(target, '@await');
    if (/^\d/.test(name.text))
      return name.text.split('.').reduce((each, at) => fieldAt(each, Number(at), walker), target);
    if (name.type === 'metavariable' || !isName(name)) return UNKNOWN;
    if (this.#take('::')) this.#skipAngles();
    return isGroup(this.token, '(') ? this.#called(name, walker.member(target, name)) : field(target, name, walker);
  }

  #skipAngles(): boolean {
    if (this.token?.type !== '<') return false;
    for (let depth = 0, count = 0; this.token && count < MAX_ANGLE_TOKENS; count++) {
      const { type } = this.#advance()!;
      depth += /^<+$/.test(type) ? type.length : /^>+$/.test(type) ? -type.length : 0;
      if (depth <= 0) break;
    }
    return true;
  }

  /** `let` and `for`. */
  #binding(): void {
    const isLoop = this.#advance()?.type === 'for';
    const [pattern, written] = this.#pattern(/^(?:=|;|in|\{.*)$/s);
    if (this.token?.type !== '=' && this.token?.text !== 'in') return this.#bind(pattern, written);
    this.#advance();
    while (/^(?:[&*]|mutable_specifier)$/.test(this.token?.type ?? '')) this.#advance();
    const value = isName(this.token) ? this.#postfix(this.#operand()) : UNKNOWN;
    const isWhole = this.token?.type === ';' || isGroup(this.token, '{') || this.token?.text === 'else';
    if (!isWhole && !isLoop) this.#run(/^[;}]$/);
    const held = !isWhole ? UNKNOWN : isLoop ? this.walker.memberOf(value, '@each') : value;
    this.#bind(pattern, this.walker.firstKnown(written, held));
  }

  /** The tokens of a pattern, and the type written after it. */
  #pattern(end: RegExp): [SyntaxNode[], Expr] {
    const tokens: SyntaxNode[] = [];
    const isAtEnd = (): boolean => !this.token || end.test(this.token.text);
    while (!isAtEnd() && this.token?.type !== ':') tokens.push(this.#advance()!);
    if (!this.#take(':')) return [tokens, UNKNOWN];
    while (/^(?:&|mutable_specifier)$/.test(this.token?.type ?? '')) this.#advance();
    const type = isName(this.token) ? this.walker.instance(this.#typePath()) : UNKNOWN;
    while (!isAtEnd()) if (!this.#skipAngles()) this.#advance();
    return [tokens, type];
  }

  #typePath(): Expr {
    let type: Expr | undefined;
    do type = qualifier(this.#advance()!, type, this.walker);
    while (this.#take('::') && isName(this.token));
    return type;
  }

  #bind(pattern: SyntaxNode[], value: Expr): void {
    const { walker } = this;
    pattern.forEach((token, at) => {
      const before = pattern[at - 1];
      if (token.type === 'token_tree') {
        const isWrapper = /^(?:Some|Ok|Err)$/.test(before?.text ?? '');
        const parts = token.children.filter(({ type }) => type !== 'mutable_specifier');
        const inner = isWrapper ? payload(before!.text, UNKNOWN, 0, value, walker) : UNKNOWN;
        const isTuple = !isName(before) && parts.every(({ type }) => type === 'identifier');
        if (isTuple) parts.forEach((part, position) => this.#bind([part], walker.item(value, position)));
        else this.#bind(parts, inner);
      } else if (token.type === 'identifier' && /^[a-z_]/.test(token.text)) {
        walker.locals.declare(token.text, walker.copyOf(value));
      }
    });
  }

  #closure(end: RegExp, expected: Expr): Expr {
    const { walker } = this;
    const opener = this.#advance()!;
    const declaration = walker.declare(Kind.Function, undefined, opener, Flag.Local);
    walker.inside(declaration, () => {
      for (let position = 0; opener.type === '|' && this.token && !this.#take('|'); position++) {
        const [pattern, written] = this.#pattern(/^[,|]$/);
        this.#bind(pattern, written || (expected && walker.add(Op.Parameter, expected, position)));
        this.#take(',');
      }
      walker.setType(declaration, undefined, this.#run(end));
    });
    return walker.declared(declaration);
  }
}

export const rustMacros: Handlers = {
  macro_invocation(node, walker) {
    const written = node.field('macro') ?? node;
    const target = prefix(written.field('path'), walker);
    return invoke(written.field('name') ?? written, target, node.child('token_tree'), walker);
  },
  /** Bare names do not find it: it is a local from here on, and other files find it by its marked name. */
  macro_definition(node, walker) {
    const name = node.field('name') ?? node;
    const shadows = walker.locals.find(name.text + MACRO_MARK) ? Flag.Local : 0;
    const declaration = walker.declare(Kind.Function, name, node, Flag.ExportOnly | Flag.Variadic | shadows);
    walker.locals.declare(name.text + MACRO_MARK, walker.declared(declaration));
    walker.inside(declaration, () => {
      for (const rule of node.children) readGroup(rule.field('right'), walker);
    });
    return NOTHING;
  },
};
