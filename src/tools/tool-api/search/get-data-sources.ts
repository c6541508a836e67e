import { z } from 'zod';
import { CLUSTER_PREFIX } from '../../../cluster/names.js';
import { hasCluster } from '../../../cluster/settings.js';
import { ToolError } from '../../../platform/errors.js';
import { type IndexGlance, indexes } from '../../../snapshot/indexes.js';
import { defineTool, type Hint, type ToolContext } from '../../../registry/define-tool.js';
import { Sizes } from '../../../registry/sizes.js';
import { descriptionOf } from '../../../features/sources/descriptions.js';
import type { RankedSource } from '../../../features/sources/rank-sources.js';
import { type DataSources, dataSourcesOf, type Repository } from '../../../sources/data-sources.js';
import { repositories } from '../../not-searched.js';
import { counted, someOf } from '../../../platform/wording.js';

const MOST_RELEVANT = 12;
const NAMED_MEMBERS = 8;
/** A name, a state and a short description. */
const LEAST_CHARS_A_SOURCE = 30;
const STATES = { none: 'New', indexing: 'Processing', stored: 'Ready', ready: 'Ready', failed: 'Failed' } as const;

const input = z.object({
  query: z.string().trim().max(10_000).optional().describe('A task in plain words. Keeps the sources that bear on it.'),
  ready_only: z.boolean().default(true).describe('False adds those that cannot answer: missing or failed.'),
});

type Input = z.output<typeof input>;

interface DataSource {
  id: string;
  name: string;
  type: 'Repository' | 'Workspace';
  description?: string;
  /** A `New` one is indexed by the first call that needs it. */
  state?: (typeof STATES)[IndexGlance['status']] | 'Missing';
  path?: string;
  error?: string;
  repositoryCount?: number;
  relevanceReason?: string;
}

interface Data {
  data_sources: DataSource[];
  /** Listed or not. */
  total: number;
  /** What was left out, and why. */
  message?: string;
}

function repositoryOf({ name, path, root }: Repository, { services }: ToolContext): DataSource {
  const glance = root && services.get(indexes).glance(path);
  const error = glance?.status === 'failed' ? glance.error : undefined;
  return { id: name, name, type: 'Repository', state: glance ? STATES[glance.status] : 'Missing', path, error };
}

function workspaceOf({ name, sources }: DataSources['workspaces'][number]): DataSource {
  const description = `${repositories(sources.length)}${sources.length > 0 ? `: ${someOf(sources, NAMED_MEMBERS)}` : ''}`;
  return { id: name, name, type: 'Workspace', description, repositoryCount: sources.length };
}

const cannotAnswer = ({ state }: DataSource): boolean => state === 'Missing' || state === 'Failed';

/** The best repositories, then the workspaces that hold any of them or that the query names. */
function relevantAmong(all: DataSource[], ranked: RankedSource[], known: DataSources, query: string): DataSource[] {
  const byName = new Map(all.map((source) => [source.name, source]));
  const best = ranked.slice(0, MOST_RELEVANT);
  const words = new Set(query.toLowerCase().split(/[\s,:?!]+/));
  const workspaces = known.workspaces.flatMap(({ name, sources }) => {
    const held = best.map((source) => source.name).filter((source) => sources.includes(source));
    if (held.length > 0) return { name, reasons: [`it holds ${someOf(held)}`] };
    return words.has(name.split(':')[1]!.toLowerCase()) ? { name, reasons: ['the query names it'] } : [];
  });
  return [...best, ...workspaces].map(({ name, reasons }) => ({
    ...byName.get(name)!,
    relevanceReason: reasons.join('; '),
  }));
}

async function narrowed(
  all: DataSource[],
  known: DataSources,
  query: string,
  context: ToolContext,
): Promise<{ kept: DataSource[]; notes: string[] }> {
  const listed = new Set(all.map(({ name }) => name));
  const roots = known.repositories.flatMap(({ name, root }) => (root && listed.has(name) ? root : []));
  if (roots.length < 2) return { kept: all, notes: [] };
  const { rankSources } = await import('../../../features/sources/rank-sources.js');
  const { ranked, unread } = await rankSources(query, roots, context);
  const relevant = relevantAmong(all, ranked, known, query);
  const notes = [
    relevant.length === 0 && 'None matches the query, so all are listed.',
    relevant.length > 0 &&
      relevant.length < all.length &&
      `Left out as less relevant: ${all.length - relevant.length}.`,
    unread.length > 0 && `Not indexed yet, so ranked by name and description alone: ${someOf(unread, NAMED_MEMBERS)}.`,
  ];
  return { kept: relevant.length > 0 ? relevant : all, notes: notes.filter((note) => note !== false) };
}

async function inCluster(
  query: string | undefined,
  context: ToolContext,
): Promise<{ kept: DataSource[]; notes: string[]; total: number }> {
  if (!hasCluster(context.services) || context.caller.confinedTo) return { kept: [], notes: [], total: 0 };
  try {
    const { total, listed } = await (await import('../../../features/cluster/listing.js')).listCluster(query, context);
    const each = listed.slice(0, query ? MOST_RELEVANT : undefined).map(({ repository, bestPath }): DataSource => {
      const [name, { sha, files }] = [CLUSTER_PREFIX + repository.name, repository.current];
      const description = `${counted(files, 'file')} at ${sha.slice(0, 12)}`;
      return {
        id: name,
        name,
        type: 'Repository',
        state: 'Ready',
        description,
        relevanceReason: bestPath && `${bestPath} matches`,
      };
    });
    const name = `${CLUSTER_PREFIX}*`;
    const all: DataSource = {
      id: name,
      name,
      type: 'Workspace',
      description: repositories(total),
      repositoryCount: total,
    };
    return { kept: query ? [...each, all] : [all, ...each], notes: [], total: total + 1 };
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    return { kept: [], notes: [`The cluster's repositories are not listed. ${error.message}`], total: 0 };
  }
}

function renderSource({ name, state, description, error, relevanceReason }: DataSource): string {
  const mark = state && state !== 'Ready' && state !== 'New' ? ` [${state}${error ? `: ${error}` : ''}]` : '';
  return `${name}${mark}${description ? ` - ${description}` : ''}${relevanceReason ? `\n  (${relevanceReason})` : ''}`;
}

function render({ data_sources: sources, total, message }: Data): string {
  const count = `${sources.length < total ? `${sources.length} of ` : ''}${counted(total, 'data source')}`;
  return [total === 0 && !message ? 'No data sources.' : count, ...sources.map(renderSource), message]
    .filter(Boolean)
    .join('\n');
}

async function run({ query, ready_only: readyOnly }: Input, context: ToolContext): Promise<Sizes<Data>> {
  const known = dataSourcesOf(context);
  const all = [...known.workspaces.map(workspaceOf), ...known.repositories.map((each) => repositoryOf(each, context))];
  const unusable = readyOnly ? all.filter(cannotAnswer).map(({ name, state }) => `${name} (${state})`) : [];
  const usable = all.filter((source) => !readyOnly || !cannotAnswer(source));
  const [local, cluster] = await Promise.all([
    query ? narrowed(usable, known, query, context) : { kept: usable, notes: [] },
    inCluster(query, context),
  ]);
  const isUnranked = ({ relevanceReason }: DataSource): number => Number(!relevanceReason);
  const kept = [...local.kept, ...cluster.kept].sort((a, b) => isUnranked(a) - isUnranked(b));
  const notes = [...local.notes, ...cluster.notes];
  if (unusable.length > 0) notes.push(`Left out, as they cannot answer: ${someOf(unusable, NAMED_MEMBERS)}.`);

  const candidates = kept.slice(0, Math.ceil(context.maxChars / LEAST_CHARS_A_SOURCE)).map((source) => ({
    ...source,
    description: source.description ?? descriptionOf(source.path!, context.services),
  }));
  const cutTo = (count: number): Data => {
    const cut =
      count < kept.length ? [`Cut short: ${kept.length - count} more. Give a query, or raise max_tokens.`] : [];
    return {
      data_sources: candidates.slice(0, count),
      total: all.length + cluster.total,
      message: [...notes, ...cut].join(' ') || undefined,
    };
  };
  return new Sizes(candidates.length, cutTo);
}

function hints({ data_sources: [first], total }: Data, { query }: Input): Hint[] {
  if (total === 0) return ['The owner can add one with "code-research sources add <folder>".'];
  if (!first || !query) return [];
  return [{ text: 'Search it', tool: 'semantic_search', query: { question: query, data_sources: [first.name] } }];
}

export const getDataSources = defineTool({
  name: 'get_data_sources',
  description:
    'List the repositories and workspaces that can be searched. With a query, those that bear on it, best first.',
  input,
  example: { query: 'Where are invoices sent?' },
  defaultTokens: 4000,
  run,
  isEmpty: ({ data_sources: sources }) => sources.length === 0,
  render,
  hints,
});
