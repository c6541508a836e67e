// Angular's expressions as TypeScript: a free name is a member of the component, and a pipe is a key.
import type { Translation } from '../../syntax/translation.js';
import { type Range, splitOutside } from '../shared/templates/brackets.js';

const TOKEN =
  /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`|\d[\w.]*|\??\.\s*[\w$]+|\?\?|\|\||\|\s*([\w$]+)|([\p{L}_$][\p{L}\p{N}_$]*)|[()[\]{}?:,]/gu;
const KEYWORD = /^(?:true|false|null|undefined|this|typeof|void|in|instanceof|\$event)$/;
const LOOP = /^(\s*(?:let\s+)?)([\w$]+)\s+of\b/;
/** `let i = index`, `index as i` and `as user`. */
const VARIABLE = /^\s*(?:let\s+([\w$]+)|([\w$]+)\s*=\s*\$\w+\s*$|(?:[\w$]+\s+)?as\s+([\w$]+)\s*$)/;
const CLAUSE_KEY = /^\s*(?:(?:prefetch|hydrate)\s+)?[\w$]+\s*:?/;

/** One level of brackets. */
interface Level {
  opener: string;
  /** The `?` that wait for their `:`. */
  questions: number;
  isInPipe: boolean;
}

export class Expressions {
  /** The template's own variables, by block. */
  readonly #scopes: Set<string>[] = [new Set()];

  constructor(private readonly out: Translation) {}

  get depth(): number {
    return this.#scopes.length - 1;
  }

  open(): void {
    this.#scopes.push(new Set());
    this.out.write('{\n');
  }

  close(): void {
    if (this.depth === 0) return;
    this.#scopes.pop();
    this.out.write('}\n');
  }

  /** The value is read before the name hides a member. */
  declare(name: string, value?: Range): void {
    this.out.write(`let ${name}${value ? ' = (' : ''}`, value?.[0]);
    if (value) this.#write(value).write(')');
    this.out.write(';\n');
    this.#scopes.at(-1)!.add(name);
  }

  /** One or more, apart by `;`. */
  statements(code: Range): void {
    for (const each of splitOutside(this.out.text, code, /;/)) {
      this.out.write('[', each[0]);
      this.#write(each).write('];\n');
    }
  }

  /** Opens the block of a structural directive, or of `@if`, `@for` and the like. */
  openWith(clauses: Range): void {
    const { out } = this;
    const [first, ...others] = splitOutside(out.text, clauses, /[;,]|\s(?=(?:else|then|trackBy)\b)/);
    const loop = LOOP.exec(out.text.slice(...first!));
    if (loop) {
      out.write(`for (const ${loop[2]} of `, first![0]);
      this.#write([first![0] + loop[0].length, splitOutside(out.text, first!, /\sas\s/)[0]![1]]).write(') ');
    }
    this.open();
    if (loop) this.#scopes.at(-1)!.add(loop[2]!);
    else
      this.#clause(
        first!,
        /^\s*(?:(?:prefetch|hydrate)\s+)?(?:on|when|minimum|after)\s+\w/.test(out.text.slice(...first!)),
      );
    for (const clause of others) this.#clause(clause, true);
  }

  #clause([start, end]: Range, hasKey: boolean): void {
    const written = this.out.text.slice(start, end);
    const variable = VARIABLE.exec(written);
    if (variable && (hasKey || variable[1])) return this.declare(variable[1] ?? variable[2] ?? variable[3]!);
    const key = hasKey ? (CLAUSE_KEY.exec(written)?.[0] ?? '') : '';
    // The triggers and times of `@defer` are no expressions.
    if (/\b(?:on|minimum|after)\s*$/.test(key)) return;
    const [value, alias] = splitOutside(this.out.text, [start + key.length, end], /\sas\s/);
    if (alias) this.declare(this.out.text.slice(...alias).trim(), value);
    else this.statements(value!);
  }

  #write([start, end]: Range): Translation {
    const { out } = this;
    const code = out.text.slice(start, end);
    const levels: Level[] = [{ opener: '', questions: 0, isInPipe: false }];
    let copied = start;
    const replace = (at: number, length: number, by: string): void => {
      out.copy(copied, at).write(by, at);
      copied = at + length;
    };
    let previous = '';
    for (const { 0: token, 1: pipe, 2: name, index } of code.matchAll(TOKEN)) {
      const [level, at] = [levels.at(-1)!, start + index];
      if (pipe) {
        out.consume('view', `|${pipe}`, at);
        replace(at, token.length, '| 0');
        level.isInPipe = true;
      } else if (name) {
        const isKey = level.opener === '{' && (previous === '{' || previous === ',');
        const isShorthand = isKey && !/^\s*:/.test(code.slice(index + name.length, index + name.length + 40));
        const isOwn = KEYWORD.test(name) || this.#scopes.some((scope) => scope.has(name));
        if (name === '$any') replace(at, name.length, '');
        else if (!isOwn && (!isKey || isShorthand)) replace(at, 0, isShorthand ? `${name}: this.` : 'this.');
      } else if (token === '?') level.questions++;
      else if (token === ':' && level.questions > 0) level.questions--;
      else if (token === ':' && level.isInPipe) replace(at, 1, '|');
      else if (token === ',') level.isInPipe = false;
      else if ('([{'.includes(token)) levels.push({ opener: token, questions: 0, isInPipe: false });
      else if (')]}'.includes(token) && levels.length > 1) levels.pop();
      previous = token;
    }
    return out.copy(copied, end);
  }
}
