import { z } from 'zod';
import { graphOf } from '../../../snapshot/graphs.js';
import { defineTool, type Hint, type ToolContext } from '../../../registry/define-tool.js';
import { Sizes } from '../../../registry/sizes.js';
import { type Relation, RELATIONS, Relationships } from '../../../features/relationships.js';
import { nameParts } from '../../../syntax/lookup.js';
import { warnOfUnseenUses } from '../../unseen-uses.js';
import { unfold } from '../../structure/unfold.js';
import {
  dataSourceField,
  identifierField,
  openArtifact,
  sourceNamed,
  type Unresolved,
  unresolvedSymbol,
  WHERE_IDENTIFIERS_ARE,
} from './open-artifact.js';
import { type RelatedItem, relatedItems } from './related-items.js';

const MAX_COUNT = 1000;

const PROFILES = {
  calls_only: ['outgoing_calls', 'incoming_calls'],
  inheritance_only: ['ancestors', 'descendants'],
  all_relevant: ['outgoing_calls', 'incoming_calls', 'ancestors', 'descendants'],
  references_only: ['references'],
} satisfies Record<string, Relation[]>;

type Profile = keyof typeof PROFILES;

const PROFILE_NAMES = Object.keys(PROFILES) as [Profile];

/** Clients also send `CallsOnly` and `callsOnly`. */
const inSnakeCase = (value: unknown): unknown =>
  typeof value === 'string'
    ? value
        .trim()
        .replace(/(?<=[a-z])(?=[A-Z])/g, '_')
        .toLowerCase() || undefined
    : value;

const input = z.object({
  identifier: identifierField.describe('From an earlier result.'),
  profile: z
    .preprocess(inSnakeCase, z.enum(PROFILE_NAMES).default('calls_only'))
    .default('calls_only')
    .describe('Which groups to list.'),
  max_count_per_type: z.int().min(1).max(MAX_COUNT).default(50).describe('The most items in a group.'),
  data_source: dataSourceField.describe("Stands in for the identifier's source, if that is unknown."),
});

type Input = z.output<typeof input>;

interface Group {
  type: Relation;
  totalCount: number;
  returnedCount: number;
  truncated: boolean;
  items: RelatedItem[];
}

interface Data extends Partial<Unresolved> {
  sourceIdentifier: string;
  profile: Profile;
  found: boolean;
  relationships: Group[];
  /** Absent where the graph cannot tell, which `reason` then explains. */
  availableRelationshipCounts?: Record<Relation, number>;
  /** The name to look for as text. */
  name?: string;
}

function itemLine({ identifier, startLine, shortSummary, callSites = [], callSiteCount = 0 }: RelatedItem): string {
  const [file] = /^.*?::.*?(?=::|$)/.exec(identifier) ?? [''];
  const sites = callSites.map(({ position, why, key }, at) => {
    const [path, line] = position.split(/:(?=\d+$)/) as [string, string];
    const isKnownFile =
      file === path || file.endsWith(`::${path}`) || callSites[at - 1]?.position.startsWith(`${path}:`);
    return `${isKnownFile ? line : position}${key ? ` (${key})` : ''}${why ? ` (possible: ${why})` : ''}`;
  });
  if (callSiteCount > sites.length) sites.push(`${callSiteCount - sites.length} more`);
  const at = sites.length > 0 ? `; at ${sites.join(', ')}` : '';
  return `  ${identifier} (line ${startLine}${at})${shortSummary && ` ${shortSummary}`}`;
}

/** Short groups whole, and long ones cut to the same count. */
function sizesOf(groups: Pick<Group, 'type' | 'totalCount' | 'items'>[]): Sizes<Group[]> {
  return new Sizes(Math.max(0, ...groups.map(({ items }) => items.length)) + 1, (size) =>
    groups.map(({ type, totalCount, items: all }) => {
      const items = all.slice(0, size - 1);
      return { type, totalCount, returnedCount: items.length, truncated: items.length < totalCount, items };
    }),
  );
}

async function run(
  { identifier, profile, max_count_per_type, data_source }: Input,
  context: ToolContext,
): Promise<Data | Sizes<Data>> {
  const empty = { sourceIdentifier: identifier, profile, found: true, relationships: [] };
  const artifact = await openArtifact(identifier, await sourceNamed(data_source, context), context);
  if ('reason' in artifact) return { ...empty, found: false, ...artifact };
  const { location, symbol } = artifact;
  if (location.isFolder) return { ...empty, reason: 'A folder has no relationships. Name a file or a symbol in it.' };
  const name = symbol && nameParts(symbol).at(-1);
  const graph = await graphOf(location, context, name, { follows: 'imports and users' });
  const { miss, problem } = symbol ? await unfold(location, { name: symbol }, context) : {};
  if (miss) return { ...empty, found: false, ...(await unresolvedSymbol(miss, problem, location, context)) };
  const file = graph.project.file(location.relativePath);
  const subject = file && new Relationships(graph, file, symbol, context.signal);
  if (!subject?.isKnown) {
    const cause = file
      ? 'does not follow this kind of symbol'
      : 'does not cover this file: it is ignored, skipped, or not code';
    return { ...empty, name, reason: `Unknown: the call graph ${cause}.` };
  }
  const groups = [];
  for (const type of RELATIONS) {
    const limit = (PROFILES[profile] as Relation[]).includes(type) ? max_count_per_type : 0;
    const { items, total } = relatedItems(graph, location.root, await subject.of(type), limit);
    groups.push({ type, totalCount: total, items, isAsked: limit > 0 });
  }
  const counts = Object.fromEntries(groups.map(({ type, totalCount }) => [type, totalCount])) as Record<
    Relation,
    number
  >;
  const isNone = counts.incoming_calls + counts.descendants + counts.references === 0;
  if (name) await warnOfUnseenUses(graph, { names: [name], isNone }, context);
  const sizes = sizesOf(groups.filter(({ isAsked }) => isAsked));
  return sizes.map((relationships) => ({ ...empty, relationships, availableRelationshipCounts: counts }));
}

function render({ sourceIdentifier, found, reason, relationships }: Data): string {
  if (reason) return `${found ? '' : 'Not found: '}${sourceIdentifier}\n${reason}`;
  const groups = relationships.flatMap(({ type, totalCount, returnedCount, truncated, items }) =>
    totalCount === 0
      ? `${type}: none`
      : [`${type} (${truncated ? `${returnedCount} of ` : ''}${totalCount}):`, ...items.map(itemLine)],
  );
  return [sourceIdentifier, ...groups].join('\n');
}

function hints(
  { found, suggestions, name, relationships, availableRelationshipCounts: counts }: Data,
  query: Input,
): Hint[] {
  const tool = 'get_artifact_relationships';
  const { identifier } = query;
  if (suggestions?.[0]) return [{ text: 'Nearest', tool, query: { ...query, identifier: suggestions[0] } }];
  if (!found) return [WHERE_IDENTIFIERS_ARE];
  if (!counts) {
    const data_sources = identifier.split('::', 1);
    return name ? [{ text: 'Find its uses as text', tool: 'grep_search', query: { query: name, data_sources } }] : [];
  }
  const all: Hint[] = [];
  const cut = relationships.filter(({ truncated }) => truncated);
  const max_count_per_type = Math.min(MAX_COUNT, Math.max(...cut.map(({ totalCount }) => totalCount)));
  if (cut.some(({ returnedCount }) => returnedCount < query.max_count_per_type))
    all.push('Cut short for room: raise max_tokens, or page through the calls with smart_callers and file_pattern.');
  else if (max_count_per_type > query.max_count_per_type)
    all.push({ text: 'For the rest', tool, query: { ...query, max_count_per_type } });
  for (const profile of ['calls_only', 'inheritance_only', 'references_only'] as const) {
    const unseen = PROFILES[profile].filter(
      (type) => counts[type] > 0 && !relationships.some((each) => each.type === type),
    );
    const text = `Also ${unseen.map((type) => `${type} (${counts[type]})`).join(', ')}`;
    if (unseen.length > 0) all.push({ text, tool, query: { identifier, profile, data_source: query.data_source } });
  }
  return all;
}

export const getArtifactRelationships = defineTool({
  name: 'get_artifact_relationships',
  description: "List an artifact's calls, callers, base types, subtypes or other uses, as identifiers with summaries.",
  input,
  example: { identifier: 'app::src/cart.ts::Cart.total', profile: 'calls_only' },
  run,
  isEmpty: ({ relationships }) => relationships.every(({ totalCount }) => totalCount === 0),
  render,
  hints,
});
