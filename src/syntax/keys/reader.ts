// Runs the frameworks' tables over one file's tree, and collects what their rules declare.
import { matchAt } from '../../platform/patterns.js';
import { remembered } from '../../platform/collections.js';
import type { Lines } from '../lines.js';
import type { TreeSymbols } from '../symbols.js';
import type { SyntaxNode } from '../syntax-node.js';
import { constantsIn, returnedEntries } from './constants.js';
import { type Declaration, Declarations } from './declarations.js';
import { type FileKeys, HOLE, type KeyFact, type KeyKind, type Reference, type Side, type Text } from './facts.js';
import { Form, Forms, type Shape, type Shapes } from './form.js';
import type { FormRule } from './framework.js';
import { roundsAround } from './loops.js';
import { finishRouting } from './route-symbols.js';
import { Draft, handlerIn, Router } from './router.js';
import { Routers } from './routers.js';
import type { Rules } from './rules.js';
import { sketchOf, Texts } from './texts.js';
import { Variables } from './variables.js';

/** Only generated files have more, and their keys would say little. */
const MAX_KEYS = 2000;
const MAX_KEY_LENGTH = 200;
const QUERY_LENGTH = { min: 12, max: 20_000 };

const GATHERED = new Set<Shape>([
  'call',
  'decorator',
  'binding',
  'member',
  'index',
  'pair',
  'case',
  'operation',
  'text',
  'parameter',
]);

type At = Form | Declaration | { line: number };
type Extras = Partial<Omit<KeyFact, 'kind' | 'side' | 'name' | 'line'>>;

export class KeyReader {
  readonly forms: Forms;
  readonly variables: Variables;
  readonly texts: Texts;
  readonly declarations: Declarations;
  readonly routers: Routers;
  readonly draft: Draft;
  readonly #keys: KeyFact[] = [];
  readonly #nodes: Partial<Record<Shape, SyntaxNode[]>> = {};
  readonly #results = new Map<Form, Router | boolean>();
  readonly #taken = new Set<Form>();

  constructor(
    private readonly parsed: TreeSymbols & { root: SyntaxNode },
    private readonly lines: Lines,
    shapes: Shapes,
    private readonly rules: Rules,
  ) {
    const { root } = parsed;
    const byType = new Map<string, SyntaxNode[]>();
    for (const [type, shape] of shapes) if (GATHERED.has(shape)) byType.set(type, (this.#nodes[shape] ??= []));
    for (let node = root.first; node; node = node.first ?? node.after()) {
      if (node.isCode) byType.get(node.type)?.push(node);
    }
    this.forms = new Forms(shapes);
    this.variables = new Variables(this.forms, this.#all('binding'));
    this.texts = new Texts(this.variables, lines);
    this.declarations = new Declarations(parsed, this.variables, lines);
    this.draft = new Draft(this.texts);
    const routerOf = (call: Form): Router | undefined => {
      const result = this.#evaluate(call);
      return result instanceof Router ? result : undefined;
    };
    this.routers = new Routers(this.draft, root, this.variables, this.declarations, routerOf, rules.routerTypes);
  }

  read(): FileKeys | undefined {
    this.#readDeclarations();
    this.#readCalls();
    this.#readAssignments();
    this.#readReads(this.#all('member'));
    this.#readReads(this.#all('index'));
    this.#readValues();
    this.#readTexts();
    this.#followRouters();
    const constants = constantsIn(this.declarations.all, this.texts, this.forms);
    const routing = this.draft.routers.length > 0 ? finishRouting(this.draft, this.parsed, this.lines) : undefined;
    const keys = this.#keys.length > 0 ? this.#keys.sort((a, b) => a.line - b.line) : undefined;
    const entries = returnedEntries(this.parsed.root, this.forms);
    return (keys ?? routing ?? constants ?? entries) && { keys, routing, constants, entries };
  }

  provide(kind: KeyKind, name: Form | Text | undefined, at: At, extras?: Extras): boolean {
    return this.#add(kind, 'provides', name, at, extras);
  }

  consume(kind: KeyKind, name: Form | Text | undefined, at: At, extras?: Extras): boolean {
    return this.#add(kind, 'consumes', name, at, extras);
  }

  /** Provides or consumes the key that is named after a class, function or variable. */
  keyOf(side: Side, kind: KeyKind, named: Form | Declaration | undefined, at: At, extras?: Extras): boolean {
    if (!named?.name) return false;
    const of = named instanceof Form ? this.texts.referenceTo(named) : named.reference;
    return this.#add(kind, side, named.name.replace(/.*\./, ''), at, { of, ...extras });
  }

  /** What runs when a form is given as a handler; undefined for a function that is written in place. */
  handlerIn(form: Form | undefined): Reference | undefined {
    return form && handlerIn(form, this.texts);
  }

  /** The construction or class that a value comes from, as far as this file shows it. */
  classOf(form: Form | undefined): Form | undefined {
    const variable = form && this.variables.find(form);
    const value = variable?.type ?? variable?.value ?? form;
    return value?.chain.find(({ name }) => /^[A-Z]/.test(name));
  }

  provides(kind: KeyKind, name: string): boolean {
    return this.#keys.some((key) => key.name === name && key.kind === kind && key.side === 'provides');
  }

  /** Keeps other rules from a call that a rule has read as part of a block. */
  take(call: Form): void {
    this.#results.set(call, true);
  }

  /** Whether a rule has made a key or route of this call or string. */
  isTaken(form: Form): boolean {
    return this.#taken.has(form) || Boolean(this.#results.get(form));
  }

  #add(kind: KeyKind, side: Side, written: Form | Text | undefined, { line }: At, extras?: Extras): boolean {
    const name = this.draft.text(written);
    if (!name || this.#keys.length >= MAX_KEYS || sketchOf(name).length > MAX_KEY_LENGTH) return false;
    if (kind !== 'http' && typeof name === 'string' && name.includes(HOLE)) return false;
    if (written instanceof Form) this.#taken.add(written);
    this.#keys.push({ kind, side, name, line, ...extras });
    return true;
  }

  #all(shape: Shape): SyntaxNode[] {
    return this.#nodes[shape] ?? [];
  }

  /** Runs rules in turn, up to the first that returns something. */
  #run<Rule>(rules: readonly [string, Rule][] | undefined, run: (rule: Rule) => unknown): unknown {
    if (!rules) return undefined;
    const outer = this.draft.framework;
    let result: unknown;
    for (const [framework, rule] of rules) {
      this.draft.framework = framework;
      if ((result = run(rule))) break;
    }
    this.draft.framework = outer;
    return result;
  }

  #evaluate(call: Form): Router | boolean {
    return remembered(this.#results, call, () => {
      // The links of a chain are read from its start, since each asks about the one before.
      const links: Form[] = [];
      for (let link = call.receiver; link?.isCall && !this.#results.has(link); link = link.receiver) links.push(link);
      // A rule may come back to its own call through a variable.
      this.#results.set(call, false);
      for (const link of links.reverse()) this.#evaluate(link);
      const run = (): unknown => this.#run(this.rules.calls.get(call.name), (rule) => rule(call, this));
      const size = (): number => this.draft.routes.length + this.draft.mounts.length;
      const before = size();
      const result = run();
      if (size() > before) this.#unroll(call, run);
      return result instanceof Router ? result : Boolean(result);
    });
  }

  /** Replaces the routes of a call in a loop by those of each round, and adds each round's mounts. */
  #unroll(call: Form, run: () => unknown): void {
    const { routes } = this.draft;
    const rounds = roundsAround(call, this.texts) ?? [];
    while (rounds.length > 0 && routes.at(-1)?.at === call) routes.pop();
    for (const round of rounds) {
      this.texts.round = round;
      run();
    }
    this.texts.round = undefined;
  }

  #readDeclarations(): void {
    const decorators = this.#all('decorator').map((node) => this.forms.of(node));
    const owners = decorators.map((decorator) => this.declarations.attach(decorator));
    decorators.forEach((decorator, at) => {
      const owner = owners[at];
      const isTaken =
        owner && this.#run(this.rules.decorators.get(decorator.name), (rule) => rule(decorator, owner, this));
      if (isTaken) this.#results.set(decorator, true);
    });
    for (const declaration of this.declarations.all) {
      if (declaration) this.#run(this.rules.declaration, (rule) => void rule(declaration, this));
    }
  }

  #readCalls(): void {
    const { forms, rules } = this;
    for (const node of this.#all('call')) {
      const name = forms.nameNodeOf(node)?.text ?? '';
      if (rules.calls.has(name) && this.#evaluate(forms.of(node))) continue;
      for (const each of rules.otherCall) each[1](node, name, this);
    }
  }

  #give(rules: [string, FormRule][] | undefined, node: SyntaxNode): void {
    if (rules) this.#run(rules, (rule) => rule(this.forms.of(node), this));
  }

  // Most nodes concern no rule, so each of the following tests a node by its text before it makes a form.

  #readAssignments(): void {
    const { assignments, assignmentStart } = this.rules;
    for (const node of this.variables.bindings) {
      if (!matchAt(assignmentStart, node.source, node.start)) continue;
      const { target, value } = this.variables.boundBy(node);
      if (value && node.source.startsWith(target.name, node.start))
        this.#run(assignments.get(target.name), (rule) => rule(target, value, this));
    }
  }

  #readReads(nodes: SyntaxNode[]): void {
    const { reads, readEnd } = this.rules;
    for (const node of nodes) {
      if (!node.first || !matchAt(readEnd, node.source, node.first.end)) continue;
      this.#give(reads.get(this.forms.nameNodeOf(node.firstChild)?.text ?? ''), node);
    }
  }

  #readValues(): void {
    const { forms, rules } = this;
    for (const node of this.#all('member')) if (isConstantGiven(node, forms)) this.#give(rules.constant, node);
    for (const node of rules.entries.size > 0 ? this.#all('pair') : [])
      this.#give(rules.entries.get(node.firstChild?.text ?? ''), node.parent!);
    for (const node of this.#all('case')) this.#give(rules.match, node);
    for (const node of this.#all('operation')) if (comparesWithText(node, forms)) this.#give(rules.match, node);
  }

  #readTexts(): void {
    const { forms, rules } = this;
    for (const node of this.#all('text')) {
      const length = node.end - node.start;
      if (length >= QUERY_LENGTH.min && length <= QUERY_LENGTH.max)
        for (const each of rules.longText) each[1](node, this);
      if (length > MAX_KEY_LENGTH) continue;
      const { text } = node;
      for (const each of rules.text) {
        if (each[1].like.test(text) && !this.#taken.has(forms.of(node))) each[1].rule(forms.of(node), this);
      }
    }
  }

  /** Notes how other files can reach this one's routers: by a variable, as an argument, or as a function's result. */
  #followRouters(): void {
    const { draft, forms, routers, variables } = this;
    const isTyped = (node: SyntaxNode): boolean =>
      this.rules.routerTypes.has(forms.nameNodeOf(node.field('type'))?.text ?? '');
    if (draft.routers.length === 0 && !(this.rules.routerTypes.size > 0 && this.#all('parameter').some(isTyped)))
      return;
    for (const variable of variables.bindings.map((node) => variables.boundBy(node))) {
      if (!variable.scope && variable.value && routers.known(variable.value)) routers.ofVariable(variable);
    }
    for (const call of this.#all('call').map((node) => forms.of(node))) {
      if (this.#results.get(call) || !call.name) continue;
      call.args.forEach((arg, position) => {
        const router = routers.known(arg);
        if (router) routers.pass(router, call, position);
      });
    }
    const children = new Set(draft.mounts.map(({ child }) => child));
    for (const { id, fact, node } of draft.routers) {
      if (!children.has(id) && !fact.reference && !fact.module) fact.symbol ??= this.declarations.around(node)?.index;
    }
  }
}

/** Whether a member starts with a capital, and is an argument, an item or part of a pair. */
function isConstantGiven(member: SyntaxNode, forms: Forms): boolean {
  const first = member.source.charCodeAt(member.start);
  const holder = first >= 65 && first <= 90 ? forms.shapeOf(member.parent) : undefined;
  return holder === 'arguments' || holder === 'pair' || holder === 'list' || holder === 'wrapper';
}

function comparesWithText({ firstChild: left }: SyntaxNode, forms: Forms): boolean {
  const operator = left?.next?.type;
  if (operator === 'in') return forms.shapeOf(left!.nextChild) === 'list';
  return (
    (operator === '==' || operator === '===') && [left, left!.nextChild].some((side) => forms.shapeOf(side) === 'text')
  );
}
