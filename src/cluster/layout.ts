// The three indices. `repositories` says which commit each repository is at, `files` is searched, and `contents` holds
// each masked text once, with its facts.
import { ToolError } from '../platform/errors.js';
import type { Cluster, IndexName } from './client.js';

/** Raise it with any change to a mapping, to a document, or to how text becomes terms, names or grams. */
export const MAPPING_VERSION = 1;

const KEY = { type: 'keyword', doc_values: false };
const TOKENS = { type: 'text', analyzer: 'whitespace', index_options: 'docs', norms: false };

const MAPPINGS: Record<IndexName, object> = {
  repositories: { dynamic: false, properties: { name: { type: 'keyword' } } },
  contents: { dynamic: false },
  files: {
    dynamic: 'strict',
    _source: { enabled: false },
    properties: {
      record: { type: 'keyword', index: false },
      repository: { type: 'keyword' },
      push: { type: 'integer', doc_values: false },
      content: { type: 'keyword' },
      path: KEY,
      extension: KEY,
      role: KEY,
      grams: TOKENS,
      names: TOKENS,
      nameTerms: TOKENS,
      pathTerms: TOKENS,
      terms: { type: 'text', analyzer: 'counted', index_options: 'freqs', similarity: 'code' },
    },
  },
};

const FILES_SETTINGS = {
  // A push refreshes when it is done.
  refresh_interval: '60s',
  analysis: { analyzer: { counted: { tokenizer: 'whitespace', filter: ['delimited_term_freq'] } } },
  similarity: { code: { type: 'BM25', k1: 3, b: 0.5 } },
};

const INDICES = Object.keys(MAPPINGS) as IndexName[];
/** The clients whose cluster has been found in order. */
const checked = new WeakSet<object>();

async function missingIndices(cluster: Cluster): Promise<IndexName[]> {
  const { body } = await cluster.send<Record<string, { mappings: { _meta?: { version?: number } } }>>({
    method: 'GET',
    path: `/${INDICES.map((name) => cluster.index(name)).join(',')}/_mapping`,
    // The node's own view, which it has even when no manager is elected.
    querystring: { ignore_unavailable: true, local: true },
  });
  for (const [index, { mappings }] of Object.entries(body)) {
    const version = mappings?._meta?.version;
    if (version === MAPPING_VERSION) continue;
    const advice =
      Number(version) > MAPPING_VERSION
        ? 'Upgrade code-research.'
        : 'Set another CODE_RESEARCH_CLUSTER_PREFIX, and push the repositories again.';
    const problem = `${index} has mapping ${version ?? 'of another program'}, and this version uses ${MAPPING_VERSION}`;
    throw new ToolError('unavailable', `The cluster's index ${problem}. ${advice}`);
  }
  return INDICES.filter((name) => !body[cluster.index(name)]);
}

/** Whether anything was ever pushed. It throws if that was by a version which stores things otherwise. */
export async function hasIndices(cluster: Cluster): Promise<boolean> {
  if (!checked.has(cluster.client) && (await missingIndices(cluster)).length === 0) checked.add(cluster.client);
  return checked.has(cluster.client);
}

export async function ensureIndices(cluster: Cluster): Promise<void> {
  const missing = await missingIndices(cluster);
  if (missing.length === 0) return;
  const { body } = await cluster.send<{ number_of_data_nodes: number }>({ method: 'GET', path: '/_cluster/health' });
  const shards = cluster.settings.shards ?? body.number_of_data_nodes;
  for (const name of missing) {
    const settings = {
      number_of_shards: name === 'repositories' ? 1 : shards,
      auto_expand_replicas: '0-1',
      ...(name === 'files' && FILES_SETTINGS),
    };
    const mappings = { ...MAPPINGS[name], _meta: { version: MAPPING_VERSION } };
    const path = `/${cluster.index(name)}`;
    const created = await cluster.send<{ error?: { type: string; reason: string } }>({
      method: 'PUT',
      path,
      body: { settings, mappings },
      accepts: [400],
      isWrite: true,
    });
    const { error } = created.body;
    // Another push may have been quicker, and its shards may still be starting.
    if (error && error.type !== 'resource_already_exists_exception')
      throw new ToolError('upstream', `${cluster.label} cannot make its index: ${error.reason}`);
    const querystring = { wait_for_status: 'yellow', wait_for_no_initializing_shards: true };
    await cluster.send({ method: 'GET', path: `/_cluster/health${path}`, querystring, accepts: [408], isWrite: true });
  }
}
