import { basename, dirname } from 'node:path';
import type { Subject } from './subjects.js';

type Query = Record<string, unknown>;

export type Call = [tool: string, query: Query];

/** One of our tools, and the nearest thing that each peer has. */
export interface Operation {
  /** Tells apart two uses of one tool. */
  note?: string;
  ours(subject: Subject): Call;
  codegraph?(subject: Subject): Call;
  codegraphCli?(subject: Subject): string[];
  octocode?(subject: Subject): Call;
  ripgrep?(subject: Subject): string[];
}

const COMMON_WORDS = ['deprecated', 'timeout', 'encoding', 'default', 'invalid', 'buffer', 'request'];

const question = ({ words }: Subject): string => `How does ${words} work?`;
const parentOf = ({ absolutePath }: Subject): string => dirname(absolutePath);
const nameGlob = ({ path }: Subject): string => `*${basename(path).slice(-8)}`;
const octocode = (tool: string, query: Query): Call => [tool, { queries: [query] }];
const octocodeSearch = (searchText: string, { folder }: Subject): Call =>
  octocode('localSearch', { operation: 'text', path: folder, searchText });
const commonWord = ({ line }: Subject): string => COMMON_WORDS[line % COMMON_WORDS.length]!;
const unnarrowable = ({ line }: Subject): string => `[0-9]{${8 + (line % 9)}}[${'xyzw'[line % 4]}q]`;

const textSearches: Operation[] = [
  {
    note: 'a name',
    ours: ({ name }) => ['localSearchCode', { pattern: name }],
    octocode: (subject) => octocodeSearch(subject.name, subject),
    ripgrep: ({ name }) => [name],
  },
  {
    note: 'a common word',
    ours: (subject) => ['localSearchCode', { pattern: commonWord(subject) }],
    octocode: (subject) => octocodeSearch(commonWord(subject), subject),
    ripgrep: (subject) => [commonWord(subject)],
  },
  {
    note: 'a pattern that no index narrows',
    ours: (subject) => ['localSearchCode', { pattern: unnarrowable(subject) }],
    ripgrep: (subject) => [unnarrowable(subject)],
  },
  {
    ours: ({ name }) => ['grep_search', { query: name }],
    octocode: (subject) => octocodeSearch(subject.name, subject),
    ripgrep: ({ name }) => [name],
  },
];

const peersRead: Pick<Operation, 'codegraph' | 'codegraphCli' | 'octocode'> = {
  codegraph: ({ path }) => ['codegraph_node', { file: path, offset: 1, limit: 80 }],
  codegraphCli: ({ path }) => ['node', '--file', path, '--limit', '80'],
  octocode: ({ absolutePath: path, endLine }) => octocode('localGetFileContent', { path, startLine: 1, endLine }),
};

const peersList: Pick<Operation, 'codegraph' | 'codegraphCli' | 'octocode'> = {
  codegraph: ({ path }) => ['codegraph_files', { path: dirname(path) }],
  codegraphCli: ({ path }) => ['files', '--filter', dirname(path)],
  octocode: (subject) => octocode('localSearch', { operation: 'tree', path: parentOf(subject) }),
};

const reading: Operation[] = [
  { ours: ({ path, endLine }) => ['localGetFileContent', { path, startLine: 1, endLine }], ...peersRead },
  { ours: ({ path, endLine }) => ['read_file', { path, start_line: 1, end_line: endLine }], ...peersRead },
  {
    ours: (subject) => ['localFindFiles', { name: nameGlob(subject) }],
    codegraph: (subject) => ['codegraph_files', { pattern: `**/${nameGlob(subject)}`, format: 'flat' }],
    codegraphCli: (subject) => ['files', '--pattern', `**/${nameGlob(subject)}`],
    octocode: (subject) =>
      octocode('localSearch', { operation: 'files', path: subject.folder, names: [nameGlob(subject)] }),
  },
  { ours: (subject) => ['localViewStructure', { path: parentOf(subject) }], ...peersList },
  {
    ours: ({ path }) => ['smart_outline', { file_path: path }],
    codegraph: ({ path }) => ['codegraph_node', { file: path, symbolsOnly: true }],
    codegraphCli: ({ path }) => ['node', '--file', path, '--symbols-only'],
    octocode: ({ absolutePath: path }) => octocode('localGetFileContent', { path, minify: 'symbols' }),
  },
  {
    ours: ({ path, name }) => ['smart_unfold', { file_path: path, symbol_name: name }],
    codegraph: ({ path, name }) => ['codegraph_node', { symbol: name, file: path, includeCode: true }],
    codegraphCli: ({ name }) => ['node', name],
  },
];

const peersImpact: Pick<Operation, 'codegraph' | 'codegraphCli'> = {
  codegraph: ({ name }) => ['codegraph_impact', { symbol: name }],
  codegraphCli: ({ name }) => ['impact', name],
};

const indexed: Operation[] = [
  { ours: () => ['smart_index_status', {}], codegraph: () => ['codegraph_status', {}], codegraphCli: () => ['status'] },
  { ours: () => ['smart_index', {}], codegraphCli: () => ['sync'] },
  {
    note: 'a name',
    ours: ({ name }) => ['smart_search', { query: name, max_results: 10 }],
    codegraph: ({ name }) => ['codegraph_search', { query: name }],
    codegraphCli: ({ name }) => ['query', name],
  },
  { note: 'a question', ours: (subject) => ['smart_search', { query: question(subject) }] },
  ...['callers', 'callees'].map((direction): Operation => ({
    ours: ({ name }) => [`smart_${direction}`, { symbol_name: name, max_results: 20 }],
    codegraph: ({ name }) => [`codegraph_${direction}`, { symbol: name }],
    codegraphCli: ({ name }) => [direction, name],
  })),
  {
    ours: ({ path }) => ['smart_related_files', { file_path: path }],
    octocode: ({ folder, path }) =>
      octocode('localAnalyzeGraph', { operation: 'dependents', path: folder, file: path }),
  },
  { note: 'two levels', ours: ({ name }) => ['smart_callers', { symbol_name: name, depth: 2 }], ...peersImpact },
  { ours: ({ name }) => ['impact', { symbol_name: name }], ...peersImpact },
  {
    ours: (subject) => ['explore', { question: question(subject) }],
    codegraph: (subject) => ['codegraph_explore', { query: question(subject) }],
    codegraphCli: (subject) => ['explore', question(subject)],
  },
];

const toolApi: Operation[] = [
  { ours: () => ['get_data_sources', {}] },
  { ours: (subject) => ['semantic_search', { question: question(subject) }] },
  { ours: ({ path }) => ['get_file_tree', { path: dirname(path) }], ...peersList },
  { ours: ({ identifier }) => ['fetch_artifacts', { identifiers: [identifier] }] },
  { ours: ({ identifier }) => ['get_artifact_relationships', { identifier }] },
  { ours: () => ['get_repository_ontology', {}] },
  { ours: () => ['get_artifact_query_schema', {}] },
  {
    ours: ({ path }) => [
      'query_artifact_metadata',
      { statement: `SELECT name, lines FROM symbols WHERE path = '${path}'` },
    ],
  },
  { note: 'no model', ours: (subject) => ['chat', { question: question(subject) }] },
];

const languageServers = Object.entries({
  lspGotoDefinition: 'definition',
  lspHover: 'hover',
  lspFindReferences: 'references',
  lspCallHierarchy: 'callers',
  lspFindImplementations: 'implementation',
}).map(([tool, type]): Operation => ({
  ours: ({ path, name, line }) => [
    tool,
    { uri: path, symbolName: name, lineHint: line, ...(type === 'callers' && { direction: 'incoming' }) },
  ],
  octocode: ({ absolutePath: uri, name, line }) =>
    octocode('lspGetSemantics', { uri, type, symbolName: name, lineHint: line }),
}));

export const operations: Operation[] = [...reading, ...indexed, ...textSearches, ...toolApi, ...languageServers];
