// The tables that a statement may read. The database, the schema tool and the advice in errors all come from here.
import { KEY_KINDS } from '../../syntax/keys/facts.js';

export const limits = {
  statementChars: 10_000,
  /** For each million symbols that are loaded, and at least this. */
  milliseconds: 1800,
  megabytes: 512,
  rows: 1000,
  columns: 100,
  cellChars: 1000,
  /** Of all the chosen sources together. */
  symbols: 10_000_000,
} as const;

type Column = readonly [type: 'text' | 'integer', description: string];

interface Entity {
  description: string;
  columns: Record<string, Column>;
  examples: [question: string, statement: string][];
}

const place = {
  repository: ['text', 'The data source.'],
  path: ['text', "The file, from the repository's root."],
  language: ['text', "In lower case, such as 'python' or 'tsx'. 'text' if not known; null if the file was not read."],
  role: [
    'text',
    "By the path: 'source', 'test', 'example', 'docs', 'vendored', 'generated', 'tooling', 'data', 'legacy', 'translation' or 'declarations'.",
  ],
  is_test: ['integer', "1 if the role is 'test'."],
} as const;

export const entities = {
  files: {
    description: 'One row for each file that is not ignored.',
    columns: {
      ...place,
      identifier: ['text', 'For fetch_artifacts and other tools.'],
      name: ['text', 'Without its folder.'],
      folder: ['text', "'' at the root."],
      extension: ['text', "Such as '.ts'; '' if it has none."],
      bytes: ['integer', 'Its size.'],
      lines: ['integer', 'Blank lines and comments included; null if the file was not read.'],
      symbol_count: ['integer', 'Its rows in symbols.'],
      complexity: ['integer', "The sum of its functions' known complexities; null if there is none."],
      problem: ['text', 'Why it was skipped or parsed only in part; null if it was read whole.'],
    },
    examples: [
      ['Any five files', 'SELECT path FROM files LIMIT 5'],
      [
        'Source lines by language',
        "SELECT language, count(*) AS files, sum(lines) AS lines FROM files WHERE role = 'source' GROUP BY language ORDER BY lines DESC",
      ],
      [
        'The share of tests in each repository',
        'SELECT repository, round(100.0 * sum(lines * is_test) / sum(lines), 1) AS test_percent FROM files WHERE symbol_count > 0 GROUP BY repository',
      ],
    ],
  },
  symbols: {
    description: 'One row for each definition in code. Each overload has its own.',
    columns: {
      ...place,
      is_test: ['integer', '1 in a test file, or in a test block or a `tests` module.'],
      identifier: ['text', 'For fetch_artifacts and get_artifact_relationships.'],
      name: ['text', "Such as 'total'."],
      qualified_name: ['text', "Such as 'Cart.total'."],
      parent: ['text', 'The qualified name of what it is in or a method of; null at the top of a file.'],
      kind: [
        'text',
        'function, method, constructor, macro, class, struct, interface, trait, enum, variant, type, impl, module, namespace, constant, variable, property, test or route.',
      ],
      start_line: ['integer', 'From 1.'],
      end_line: ['integer', 'Its last line.'],
      lines: ['integer', 'From the one to the other.'],
      complexity: [
        'integer',
        'Cyclomatic: 1, plus 1 for each if, loop, case, catch, ternary, &&, || and ??. Null for all but a function with a body, where it has a syntax error, and in Elixir, Haskell and added grammars.',
      ],
      is_public: ['integer', "1 if other files can use it and all that it is in, by the language's rule."],
      signature: ['text', 'The declaration on one line.'],
      doc: ['text', 'The first line of its documentation, or null.'],
    },
    examples: [
      [
        'The most complex functions',
        "SELECT identifier, complexity, lines FROM symbols WHERE role = 'source' AND complexity IS NOT NULL ORDER BY complexity DESC LIMIT 10",
      ],
      [
        'The public API, and how much of it has no documentation',
        "SELECT kind, count(*) AS total, sum(doc IS NULL) AS undocumented FROM symbols WHERE is_public AND role = 'source' GROUP BY kind",
      ],
      [
        'The classes with the most methods',
        "SELECT path, parent, count(*) AS methods FROM symbols WHERE kind = 'method' AND NOT is_test GROUP BY repository, path, parent ORDER BY methods DESC LIMIT 10",
      ],
    ],
  },
  imports: {
    description:
      'One row for each file or module that a file imports. Where a package spans files (Go, Java, C#), its targets are the files whose names it uses.',
    columns: {
      ...place,
      kind: [
        'text',
        "'internal', 'workspace' (in another repository of its workspace), 'external' (a dependency or the standard library) or 'unresolved'.",
      ],
      target: ['text', 'The path of the imported file if it was found; otherwise the module as written.'],
      target_identifier: ['text', "That file's identifier, or null."],
      line: ['integer', 'The first that brings it in.'],
    },
    examples: [
      [
        'The most imported files',
        "SELECT target_identifier, count(*) AS importers FROM imports WHERE kind = 'internal' GROUP BY 1 ORDER BY 2 DESC LIMIT 10",
      ],
      [
        'The most used dependencies',
        "SELECT target, count(*) AS files FROM imports WHERE kind = 'external' AND NOT is_test GROUP BY 1 ORDER BY 2 DESC LIMIT 10",
      ],
      [
        'Complex files that no test imports',
        "SELECT path, complexity FROM files WHERE role = 'source' AND complexity > 0 AND identifier NOT IN (SELECT target_identifier FROM imports WHERE is_test AND kind = 'internal') ORDER BY complexity DESC LIMIT 10",
      ],
    ],
  },
  routes: {
    description:
      'One row for each method and path that the code serves over HTTP. Those that tests declare are left out.',
    columns: {
      ...place,
      line: ['integer', 'Where it is declared.'],
      method: ['text', "Such as 'GET'; 'ANY' if it answers all."],
      pattern: [
        'text',
        "The whole path as its framework spells it. '${NAME}' or '{}' is a part that only the running program knows.",
      ],
      handler: [
        'text',
        "What it runs, such as 'Notes.show'; the route's own name for a handler that is written in place.",
      ],
      handler_identifier: ['text', 'For fetch_artifacts and other tools.'],
      middleware: ['text', 'Its middleware and guards, outermost first and apart by commas; null if none is known.'],
      framework: ['text', "The table that read it, such as 'express', 'django' or 'spring'."],
    },
    examples: [
      ['Every route', 'SELECT method, pattern, handler FROM routes ORDER BY pattern'],
      [
        'Writes with no guard',
        "SELECT method, pattern, path, line FROM routes WHERE method <> 'GET' AND ifnull(middleware, '') NOT LIKE '%auth%'",
      ],
    ],
  },
  keys: {
    description: 'One row for each place that provides or consumes a name by which a framework joins code.',
    columns: {
      ...place,
      line: ['integer', 'From 1.'],
      kind: ['text', `${KEY_KINDS.join(', ')}. A literal or an action is listed only if both of its sides are found.`],
      name: [
        'text',
        "Such as 'notes.create' or 'SMTP_HOST'. For http, the method and path, with {} for each parameter.",
      ],
      side: [
        'text',
        "'provides' (a route, listener, worker or declaration) or 'consumes' (a request, emit, enqueue or read).",
      ],
      symbol: ['text', 'The qualified name of what handles or uses it; null at the top of a file.'],
    },
    examples: [
      [
        'The settings that the code reads',
        "SELECT name, count(*) AS reads FROM keys WHERE kind = 'config' AND side = 'consumes' GROUP BY name ORDER BY reads DESC",
      ],
      [
        'Events that nothing listens for',
        "SELECT name, path, line FROM keys WHERE kind = 'event' AND side = 'consumes' AND name NOT IN (SELECT name FROM keys WHERE kind = 'event' AND side = 'provides')",
      ],
    ],
  },
} satisfies Record<string, Entity>;

export type EntityName = keyof typeof entities;
export type Cell = string | number | null;
export type Row<Name extends EntityName> = Record<keyof (typeof entities)[Name]['columns'], Cell>;

export const ENTITY_NAMES = Object.keys(entities) as [EntityName, ...EntityName[]];

export const columnsOf = (entity: EntityName): string[] => Object.keys(entities[entity].columns);

/** A statement cannot read a table without spelling its name, so no other needs to be filled. */
export function entitiesIn(statement: string): EntityName[] {
  return ENTITY_NAMES.filter((name) => new RegExp(`\\b${name}\\b`, 'i').test(statement));
}
