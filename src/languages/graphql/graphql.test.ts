import { expect, test } from 'vitest';
import { checkCalls } from '../../testing/check-calls.js';
import { keyEdgesIn } from '../../testing/keys.js';

test('selections are resolved by type, through extensions', () =>
  checkCalls(`
    // file: schema.graphql
    type Query { notes(filter: /*call:filter*/Filter = { a: 1 }): [Note!]! }
    input /*def:filter*/Filter { a: Int }
    type Note { /*def:title*/title: String }
    type /*def:user*/User { /*def:other*/title: String }
    // file: more.graphql
    extend type Note { /*def:author*/author(size: Int): /*call:user*/User }
    // file: list.graphql
    query List($f: /*call:filter*/Filter) { notes(filter: $f) { name: /*call:title*/title /*call:author*/author { .../*call:card*/Card } } }
    fragment /*def:card*/Card on /*call:user*/User { /*call:other*/title }
  `));

test('a root field joins documents, the schema and resolvers', async () => {
  expect(
    await keyEdgesIn({
      'schema.graphql': 'type Query {\n  notes: [Note]\n}\ntype Mutation {\n  addNote: Note\n}\n',
      'add.graphql': 'mutation Add { addNote { id } }\n',
      'server.ts': 'function listNotes() {}\nexport const resolvers = { Query: { notes: listNotes } };\n',
      'Notes.java': 'class Notes {\n @MutationMapping\n Note addNote() { return null; }\n}\n',
      'web.ts': 'const LIST = gql`\n  query List($a: Int) { all: notes(a: { addNote: 1 }) { addNote } }`;\n',
    }),
  ).toEqual([
    'Add -rpc Mutation.addNote-> Mutation.addNote',
    'Add -rpc Mutation.addNote-> Notes.addNote',
    'LIST -rpc Query.notes-> Query.notes',
    'LIST -rpc Query.notes-> listNotes',
  ]);
});
