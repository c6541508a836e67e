// The ways in, and what is asked through them.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { openMcpSession } from '../mcp-session.js';
import type { Product } from '../product.js';
import type { Probe, Repository } from './repository.js';

type Query = Record<string, unknown>;

export interface Client {
  /** The reply's text. A failed call throws. */
  call(tool: string, query: Query): Promise<string>;
  close?(): Promise<void>;
}

/** Each reply must name the probe's function as it is on disk, and by no other name. */
export function questionsAbout({ path, anchor, name, source }: Probe): [string, Query][] {
  return [
    ['read_file', { path }],
    ['localGetFileContent', { path, matchString: 'export' }],
    ['grep_search', { query: `${name}v` }],
    ['localSearchCode', { pattern: `${name}v\\d+` }],
    ['smart_outline', { file_path: path }],
    ['smart_unfold', { file_path: path, line: 2 }],
    ['smart_search', { query: anchor, file_pattern: path }],
    ['smart_callers', { symbol_name: anchor }],
    ['impact', { symbol_name: anchor }],
    ['explore', { question: `What calls ${anchor} in ${path}?` }],
    ['fetch_artifacts', { identifiers: [`${source}::${path}`] }],
    ['get_artifact_relationships', { identifier: `${source}::${path.replace(name, anchor)}::${anchor}` }],
    ['lspFindReferences', { uri: path, symbolName: anchor, lineHint: 2 }],
    ['find_pattern', { pattern: `function $NAME() { ${anchor}(); }`, language: 'ts' }],
    ['query_artifact_metadata', { statement: `SELECT pattern FROM routes WHERE path = '${path}'` }],
  ];
}

/** Broad ones about the corpus itself, which need only succeed. */
export const broadQuestions = ({ changedFile }: Repository): [string, Query][] => [
  ['grep_search', { query: 'return' }],
  ['smart_search', { query: 'parse the request' }],
  ['explore', { question: 'How is an error reported?' }],
  ['localFindFiles', { name: '*test*' }],
  ['get_file_tree', {}],
  ['semantic_search', { question: 'Where are settings read?' }],
  ['get_repository_ontology', {}],
  ['query_artifact_metadata', { statement: 'SELECT COUNT(*) FROM files' }],
  ['history', { file_path: changedFile }],
  ['history', { query: 'anchorbranch' }],
  ['find_unused', {}],
];

/** About the commit that was pushed, in which the branch's probe never changes. */
export function clusterQuestions(name: string, { path, anchor, name: probe }: Probe): [string, Query][] {
  return [
    ['grep_search', { query: `${probe}v`, data_sources: ['cluster:*'] }],
    ['semantic_search', { question: `What calls ${anchor}?`, data_sources: ['cluster:*'] }],
    ['read_file', { path: `cluster:${name}::${path}` }],
    ['smart_callers', { symbol_name: anchor, path: `cluster:${name}` }],
  ];
}

function overMcpHttp({ port }: Product): Client {
  return {
    async call(name, query) {
      const response = await fetch(`http://127.0.0.1:${port}/mcp?toolset=all`, {
        method: 'POST',
        headers: { 'content-type': 'application/json', accept: 'application/json, text/event-stream' },
        body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: query } }),
      });
      const reply = (await response.json()) as { result?: { isError?: boolean; content: { text: string }[] } };
      if (!reply.result || reply.result.isError) throw new Error(JSON.stringify(reply));
      return reply.result.content.map(({ text }) => text).join('\n');
    },
  };
}

export function overCli(product: Product, cwd: string): Client {
  return {
    async call(tool, query) {
      const { command, args, ...options } = product.launch('call', tool, JSON.stringify(query));
      return (await promisify(execFile)(command, args, { ...options, cwd })).stdout;
    },
  };
}

/** Of every 25: one runs the CLI, four speak MCP on stdio, four MCP over HTTP, and the rest plain HTTP. */
const placeOf = (position: number): number => position % 25;

/** Whether it is started in a folder, and so can work in another than the server's. */
export const hasOwnFolder = (position: number): boolean => placeOf(position) <= 4;

export async function openClient(product: Product, position: number, cwd: string): Promise<Client> {
  const place = placeOf(position);
  if (place === 0) return overCli(product, cwd);
  if (hasOwnFolder(position)) return openMcpSession({ ...product.launch('mcp', '--toolset', 'all'), cwd });
  return place <= 8 ? overMcpHttp(product) : { call: product.text };
}
