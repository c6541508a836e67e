// Turns a short description of a standard library into the facts of a file, so that `items.map(f)` and
// `cache.get(key).run()` are typed by the same rules as project code.
import { type Expr, Field, type FileUses, Flag, Kind, NOTHING, Op, UNKNOWN } from '../../syntax/uses/facts.js';
import { Tables } from '../../syntax/uses/tables.js';

/**
 * `'Map<K, V>: Iterable<[K, V]>': { 'get pop': '() => V' }` is a type, `'Partial<T>': '= T'` an alias, and
 * `'min max': '(Iterable<T>) => T'` two functions. One capital letter is a type variable, `?` is unknown, `this` is the
 * receiver, `A | B` and `A & B` combine, and a member that starts with `static` belongs to the class. A function that starts
 * with `extension` is a member of its first parameter, `T -> R` is such a property, `(this T) => R` takes a receiver,
 * `<T>() => T` takes a type argument, and `;` parts overloads.
 */
export type LibrarySpec = Record<string, string | Record<string, string>>;

const MODIFIERS = new Map([
  ['static', Flag.Static],
  ['extension', Flag.Extension],
]);

class LibraryWriter extends Tables {
  readonly #variables = new Map<string, Expr>();
  #tokens: string[] = [];

  write(heading: string, body: LibrarySpec[string]): void {
    if (typeof body === 'string' && !body.startsWith('=')) return this.#members({ [heading]: body });
    const [, names = '', parameters = '', bases] = /^([^<:]+)(?:<(.*?)>)?(?::(.*))?$/.exec(heading) ?? [];
    for (const name of names.split(' ')) {
      const id = this.addDeclaration(typeof body === 'string' ? Kind.TypeAlias : Kind.Type, name);
      this.setList(id, Field.TypeParameters, parameters.match(/\w/g)?.map((each) => this.#variable(each)) ?? []);
      this.container = id;
      if (bases) this.setList(id, Field.Bases, [this.#parse(bases)]);
      if (typeof body === 'string') this.set(id, Field.Type, this.#parse(body.slice(1)));
      else this.#members(body);
      this.container = 0;
    }
  }

  #members(members: Record<string, string>): void {
    for (const [names, overloads] of Object.entries(members)) {
      const [first = '', ...rest] = names.split(' ');
      const modifier = rest.length > 0 ? MODIFIERS.get(first) : undefined;
      const flags = Flag.Annotated | (modifier ?? 0);
      for (const name of modifier ? rest : [first, ...rest])
        for (const text of overloads.split('; ')) {
          const [, receiver, result] = /^(.*) -> (.*)/.exec(text) ?? [];
          const type = this.#parse(receiver ? `(${receiver}) => ${result}` : text);
          const isFunction = receiver !== undefined || /^[(<]/.test(text);
          const id = isFunction ? this.operandOf(type) : this.addDeclaration(Kind.Value, name);
          if (!isFunction) this.set(id, Field.Type, type);
          this.set(id, Field.Name, this.nameId(name));
          this.set(
            id,
            Field.Flags,
            flags | Flag.Variadic | (receiver ? Flag.Getter : 0) | (name === 'constructor' ? Flag.Constructor : 0),
          );
        }
    }
  }

  #parse(text: string): Expr {
    this.#tokens = (text.match(/=>|\w+|\S/g) ?? []).reverse();
    return this.#type();
  }

  #type(): Expr {
    const first = this.#term();
    if (this.#take('|')) return this.union([first, this.#type()]);
    return this.#take('&') ? this.add(Op.Intersection, this.list([first, this.#type()])) : first;
  }

  #term(): Expr {
    const token = this.#tokens.pop() ?? '?';
    if (token === '?') return UNKNOWN;
    if (token === '[') return this.tuple(this.#typesUntil(']'));
    if (token === 'nothing') return NOTHING;
    if (token === '(') return this.#function();
    if (token === '<') {
      const variables = this.#typesUntil('>').map((each) => this.operandOf(each));
      const generic = this.#term();
      this.setList(this.operandOf(generic), Field.TypeParameters, variables);
      return generic;
    }
    if (token === 'this') return this.add(Op.This, this.container);
    if (/^[A-Z]$/.test(token)) return this.instance(this.#variable(token));
    const args = this.#take('<') ? this.#typesUntil('>') : [];
    return token === 'Awaited' ? this.memberOf(args[0] ?? UNKNOWN, '@await') : this.builtin(token, ...args);
  }

  #function(): Expr {
    const id = this.addDeclaration(Kind.Function, '', Flag.Local);
    if (this.#take('this')) this.set(id, Field.Owner, this.#type());
    this.setList(id, Field.Parameters, this.#typesUntil(')'));
    this.set(id, Field.Type, this.#take('=>') ? this.#type() : UNKNOWN);
    return this.declared(id);
  }

  #typesUntil(close: string): Expr[] {
    const types: Expr[] = [];
    while (this.#tokens.length > 0 && !this.#take(close)) if (!this.#take(',')) types.push(this.#type());
    return types;
  }

  #take(token: string): boolean {
    return this.#tokens.at(-1) === token && this.#tokens.pop() !== undefined;
  }

  #variable(name: string): Expr {
    if (!this.#variables.has(name)) {
      this.#variables.set(name, this.declared(this.addDeclaration(Kind.TypeParameter, name, Flag.Local)));
    }
    return this.#variables.get(name)!;
  }
}

export function libraryUses(spec: LibrarySpec): FileUses {
  const writer = new LibraryWriter('library');
  for (const [heading, body] of Object.entries(spec)) writer.write(heading, body);
  return writer.uses;
}
