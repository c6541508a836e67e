// The members that Lombok generates. Each stands at the name of the field or class that it is made from.
import type { SyntaxNode } from '../../syntax/syntax-node.js';
import { type Expr, Field, Flag, Kind, NOTHING, Op } from '../../syntax/uses/facts.js';
import { nameOfDeclaration, within } from '../../syntax/uses/handlers.js';
import type { Walker } from '../../syntax/uses/walker.js';
import { capitalised } from './names.js';

/** The local variable that says that the file uses Lombok. */
export const LOMBOK = '@lombok';

const annotationsOf = (node: SyntaxNode | undefined): string =>
  node
    ?.child('modifiers')
    ?.children.map(({ text }) => text.replace(/^@(?:\w+\.)*/, '@'))
    .join(' ') ?? '';

/** Declares a method at the place of another declaration. */
function generate(name: string, source: number, parameters: Expr[], result: Expr, walker: Walker, flags = 0): void {
  const line = walker.get(source, Field.Line);
  const declaration = walker.addDeclaration(Kind.Function, name, flags, {
    line,
    column: walker.get(source, Field.Column),
    endLine: line,
  });
  walker.setParameters(
    declaration,
    parameters.map((type) => ({ type })),
  );
  walker.setType(declaration, result);
}

function builder(type: number, fields: number[], walker: Walker): void {
  const made = walker.addDeclaration(Kind.Type, `${nameOfDeclaration(type, walker)}Builder`, 0, {
    line: walker.get(type, Field.Line),
    column: 0,
    endLine: walker.get(type, Field.Line),
  });
  const self = walker.instance(walker.declared(made));
  generate('builder', type, [], self, walker, Flag.Static);
  generate('toBuilder', type, [], self, walker);
  within(made, walker, () => {
    for (const field of fields)
      generate(nameOfDeclaration(field, walker), field, [walker.get(field, Field.Type)], self, walker);
    generate('build', type, [], walker.instance(walker.declared(type)), walker);
  });
}

/** Runs inside the class, after its members. What the class declares itself is not generated. */
export function generateMembers(node: SyntaxNode, walker: Walker): void {
  if (!walker.locals.find(LOMBOK)) return;
  const type = walker.container;
  const members = node.field('body')?.children ?? [];
  const own = annotationsOf(node);
  const written = new Set(members.map((each) => each.field('name')?.text));
  const fields: number[] = [];
  for (let id = type + 1; id < walker.declarationCount; id++)
    if (walker.get(id, Field.Parent) === type && walker.get(id, Field.Kind) === Kind.Value) fields.push(id);
  const self = walker.add(Op.This, type);
  for (const field of fields) {
    const [name, held] = [nameOfDeclaration(field, walker), walker.get(field, Field.Type)];
    const declaration = members.find((each) =>
      each.fields('declarator').some((one) => one.field('name')?.text === name),
    );
    const asked = `${own} ${annotationsOf(declaration)}`;
    const isFluent = /\bfluent *= *true/.test(asked);
    const isFlag = declaration?.field('type')?.text === 'boolean';
    const stem = capitalised(isFlag ? name.replace(/^is(?=[A-Z])/, '') : name);
    const add = (annotations: RegExp, method: string, parameters: Expr[], result: Expr): void => {
      if (annotations.test(asked) && !written.has(method)) generate(method, field, parameters, result, walker);
    };
    add(/@(?:Getter|Data|Value(?!\("))\b/, isFluent ? name : `${isFlag ? 'is' : 'get'}${stem}`, [], held);
    add(
      /@(?:Setter|Data)\b/,
      isFluent ? name : `set${stem}`,
      [held],
      isFluent || /\bchain *= *true/.test(asked) ? self : NOTHING,
    );
    add(/@With\b/, `with${stem}`, [held], self);
  }
  const hasBuilder = [own, ...members.map(annotationsOf)].some((each) => /@(?:Super)?Builder\b(?!\.)/.test(each));
  if (hasBuilder && !written.has(`${nameOfDeclaration(type, walker)}Builder`)) builder(type, fields, walker);
  // A call with other arguments than the written constructors take is of a generated one.
  if (/@\w+ArgsConstructor\b/.test(own)) walker.addDeclaration(Kind.Function, '', Flag.Constructor | Flag.Variadic);
}
