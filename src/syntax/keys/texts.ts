// Folds constants, sums, templates and format calls into the string that they make.
import type { Lines } from '../lines.js';
import { HOLE, type Reference, type Text } from './facts.js';
import type { Form } from './form.js';
import { isOwnMember, type Variables } from './variables.js';

type Part = string | Reference;

const MAX_DEPTH = 12;
const MAX_PARTS = 40;
const MAX_STEPS = 200;
const SUM = /^(?:\+|\.|<>)$/;
const OR_ELSE = /^(?:\|\||\?\?|\?:|or)$/;
const SAME_STRING = /^(?:freeze|to_s|to_string|to_owned|into|as_str|toString|ToString|trim|strip|value|String|str)$/;
const JOINS_PATHS = /^(?:urljoin|urlJoin|joinURL|JoinPath|path\.[jJ]oin)$/;
const FORMAT = /^(?:Sprintf|sprintf|[fF]ormat|formatted)$/;
const FORMAT_FIELD = /%(?:\(\w+\))?[sdvq]|\{[\w:?]*\}/;

export class Texts {
  /** What the variables of a loop hold in the round that is being read. */
  round?: Map<string, Form>;
  #steps = 0;

  constructor(
    private readonly variables: Variables,
    private readonly lines: Lines,
  ) {}

  of(form: Form): Text {
    this.#steps = 0;
    return joined(this.#parts(form, 0));
  }

  referenceTo(form: Form, member?: string): Reference {
    const { line, start } = form.nameNode ?? form.node;
    return { name: form.path, line, column: start - this.lines.startOf(line), member };
  }

  inRound(form: Form): Form {
    return (form.shape === 'name' && this.round?.get(form.name)) || form;
  }

  /** What a variable that is set once holds; anything else is itself. */
  valueOf(form: Form, depth = 0): Form {
    if (depth > MAX_DEPTH) return form;
    if (this.inRound(form) !== form) return this.inRound(form);
    const variable = this.variables.find(form);
    const isFixed = variable?.value && variable.position === undefined && this.variables.countBindings(variable) === 1;
    const entry = !variable && form.shape === 'member' && form.receiver && this.valueOf(form.receiver, depth + 1);
    const value = isFixed ? variable.value : entry && entry.shape === 'map' && entry.option(form.name);
    return value ? this.valueOf(value, depth + 1) : form;
  }

  #parts(form: Form | undefined, depth: number): Part[] {
    if (!form || depth > MAX_DEPTH || ++this.#steps > MAX_STEPS) return [HOLE];
    const parts = this.#fold(form, (inner) => this.#parts(inner, depth + 1));
    return parts.length > MAX_PARTS ? [HOLE] : parts;
  }

  #fold(form: Form, fold: (inner: Form | undefined) => Part[]): Part[] {
    if (this.inRound(form) !== form) return fold(this.inRound(form));
    if (form.shape === 'text') return this.#template(form, fold);
    if (form.shape === 'function') return fold(resultOf(form, this.variables));
    if (form.shape === 'operation') {
      const [left, right] = form.args;
      if (SUM.test(form.operator)) return [...fold(left), ...fold(right)];
      if (form.operator === '%' && right) return formatted(fold(left), right.items.map(fold));
      return OR_ELSE.test(form.operator) ? fold(right) : [HOLE];
    }
    const { name, receiver, args } = form;
    if (form.isCall && FORMAT.test(name)) {
      const [template, ...values] = receiver?.shape === 'text' ? [receiver, ...args] : args;
      return formatted(fold(template), values.map(fold));
    }
    if (form.isCall && JOINS_PATHS.test(form.path)) return args.flatMap((arg, at) => [at ? '/' : '', ...fold(arg)]);
    if (SAME_STRING.test(name) && (receiver ? args.length === 0 : form.isCall)) return fold(receiver ?? args[0]);
    if (form.isCall && name === 'nameof') return [args[0]?.name ?? HOLE];
    if (!form.isName && !form.isCall) return this.valueOf(form) === form ? [HOLE] : fold(this.valueOf(form));
    const variable = this.variables.find(form);
    if (variable?.position !== undefined && variable.value?.literal?.startsWith('/')) return fold(variable.value);
    // A URL is often set and then given its query.
    if (variable?.scope && variable.position === undefined)
      return variable.node.child('+=') ? [...fold(variable.target), HOLE] : fold(variable.value);
    const value = this.valueOf(form);
    if (value !== form) return fold(value);
    const { root } = form;
    const isLocal = variable ?? this.variables.find(root)?.scope ?? form.chain.slice(1).some(({ isCall }) => isCall);
    return isLocal || (form.chain.length > 2 && form.chain.some(isOwnMember)) ? [HOLE] : [this.referenceTo(form)];
  }

  #template(form: Form, fold: (inner: Form) => Part[]): Part[] {
    const { pieces } = form;
    return pieces.flatMap((piece, at) => {
      if (typeof piece !== 'string') return fold(piece);
      // Kotlin's grammar leaves `$name` as two pieces of text.
      if (piece === '$' && typeof pieces[at + 1] === 'string') return [];
      const name = pieces[at - 1] === '$' ? /^\w+/.exec(piece)?.[0] : undefined;
      return name ? [{ name }, piece.slice(name.length)] : piece;
    });
  }
}

/** What a function of one expression gives. */
function resultOf(form: Form, { forms }: Variables): Form | undefined {
  let node = form.node.field('body');
  while (node && !forms.shapeOf(node) && node.children.length === 1) node = node.firstChild;
  return node && forms.of(node);
}

function formatted(template: Part[], values: Part[][]): Part[] {
  let next = 0;
  return template.flatMap((part) =>
    typeof part === 'string'
      ? part.split(FORMAT_FIELD).flatMap((piece, at) => (at === 0 ? [piece] : [...(values[next++] ?? [HOLE]), piece]))
      : [part],
  );
}

/** One text of several, which is a plain string wherever it can be. */
export function joined(texts: (Text | Reference)[]): Text {
  const parts: Part[] = [];
  for (const part of texts.flat()) {
    const last = parts.at(-1);
    if (typeof part === 'string' && typeof last === 'string') parts[parts.length - 1] = last + part;
    else if (part !== '') parts.push(part);
  }
  return parts.length > 1 || typeof parts[0] === 'object' ? parts : (parts[0] ?? '');
}

/** A text with a hole for each part that another file defines. */
export function sketchOf(text: Text): string {
  return typeof text === 'string' ? text : text.map((part) => (typeof part === 'string' ? part : HOLE)).join('');
}
