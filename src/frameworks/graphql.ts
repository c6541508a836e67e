// The root fields of a GraphQL schema: the documents in code that ask for them, and the resolvers that answer.
import type { DecoratorRule, FormRule, Framework } from '../syntax/keys/framework.js';
import { entryOf } from '../syntax/language.js';
import { EVERY_LANGUAGE } from './shared/common.js';

/** The first group is a comment. Commas mean nothing. */
export const GRAPHQL_TOKEN =
  /(#.*|\$\{[^{}]*\})|"""[^]*?(?:(?<!\\)"""|$)|"(?:[^"\\\n]|\\.)*"|\.\.\.|[\w-]+(?:\.\d\w*)?|[^\s,]/g;
export const ROOT_TYPES: Record<string, string> = {
  query: 'Query',
  mutation: 'Mutation',
  subscription: 'Subscription',
};

const OPERATION = /(?:^\w*["'`]+|\n)\s*(query|mutation|subscription)\b\s*\w*\s*[({@]/;
const ROOT = /^(Query|Mutation|Subscription)/i;

const lowerCamel = (name: string): string =>
  name
    .replace(/(?<=.)_(\w)/g, (_, letter: string) => letter.toUpperCase())
    .replace(/^./, (first) => first.toLowerCase());
const keyOf = (root: string, field: string): string => `${ROOT_TYPES[ROOT.exec(root)![1]!.toLowerCase()]}.${field}`;

/** `@Query(() => [Note], { name: 'notes' })`, `@QueryMapping` and `@DgsQuery(field = "notes")`. */
const decorated: DecoratorRule = (decorator, method, file) => {
  const [first] = decorator.args;
  const written = decorator.option('name', 'field', 'value')?.literal ?? first?.literal ?? method.name;
  // Spring Data and Room have a `@Query` that holds SQL, and NestJS one for a parameter.
  const isResolver = decorator.name !== 'Query' || method.owner?.decorators.some(({ name }) => name === 'Resolver');
  if (isResolver && /^\w+$/.test(written))
    file.provide('rpc', keyOf(decorator.name.replace(/^Dgs/, ''), written), method);
};

const resolverMap: FormRule = (map, file) => {
  for (const root of Object.values(ROOT_TYPES)) {
    for (const [key, value] of map.option(root)?.entries ?? [])
      file.provide('rpc', `${root}.${key.word}`, key, { target: file.handlerIn(value.isName ? value : undefined) });
  }
};

export const graphql: Framework = {
  id: 'graphql',
  languages: EVERY_LANGUAGE,
  decorators: {
    'Query Mutation Subscription QueryMapping MutationMapping SubscriptionMapping DgsQuery DgsMutation DgsSubscription':
      decorated,
    // Ariadne's `@query.field("notes")`.
    field: ({ receiver, args: [name] }, resolver, file) =>
      void (
        ROOT.test(receiver?.name ?? '') &&
        name?.literal &&
        file.provide('rpc', keyOf(receiver!.name, name.literal), resolver)
      ),
  },
  entries: { 'Query Mutation Subscription': resolverMap },
  // Graphene, Strawberry, Hot Chocolate, graphql-ruby and gqlgen name a method of the root type after its field.
  declaration(method, file) {
    const holder = method.symbol.owner ?? method.parent?.name ?? '';
    if (method.symbol.kind !== 'method' || !/^(?:Query|Mutation|Subscription)(?:Type|Resolver|Root)?$/i.test(holder))
      return;
    const field = lowerCamel(method.name.replace(/^resolve_|^Get(?=[A-Z])|Async$/g, ''));
    file.provide('rpc', keyOf(holder, field), method, { isGuess: true });
  },
  longText(node, file) {
    const { text } = node;
    const operation = OPERATION.exec(text);
    if (!operation) return;
    const from = operation.index + operation[0].indexOf(operation[1]!);
    let [root, depth, previous, line, counted] = ['', 0, '', node.line, 0];
    for (const { 0: token, 1: comment, index } of text.slice(from).matchAll(GRAPHQL_TOKEN)) {
      if (comment) continue;
      const at = from + index;
      const isAlias = /^\s*:/.test(text.slice(at + token.length, at + token.length + 9));
      if ('({'.includes(token)) depth += token === '{' ? 1 : 100;
      else if (')}'.includes(token)) depth -= token === '}' ? 1 : 100;
      else if (depth === 0 && (previous === '' || previous === '}')) root = entryOf(ROOT_TYPES, token) ?? '';
      else if (depth === 1 && root && /^[A-Za-z]/.test(token) && !isAlias && !/^(?:@|\.\.\.|on)$/.test(previous)) {
        line += text.slice(counted, at).split('\n').length - 1;
        counted = at;
        file.consume('rpc', `${root}.${token}`, { line });
      }
      previous = token;
    }
  },
};
