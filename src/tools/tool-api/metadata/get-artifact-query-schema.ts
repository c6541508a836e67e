import { z } from 'zod';
import { defineTool } from '../../../registry/define-tool.js';
import { entities, ENTITY_NAMES, type EntityName, limits } from '../../../features/metadata/schema.js';

const DIALECT = "One SELECT in SQLite's dialect, for query_artifact_metadata. Tables join on (repository, path).";
const OPERATORS = [
  '= <> < <= > >=',
  'AND OR NOT',
  'IN',
  'BETWEEN',
  'IS NULL',
  'LIKE',
  'GLOB',
  'REGEXP',
  'CASE',
  'EXISTS',
];
const FEATURES = [
  'JOIN',
  'GROUP BY',
  'HAVING',
  'ORDER BY',
  'LIMIT',
  'UNION',
  'WITH [RECURSIVE]',
  'window and core functions',
];

interface DescribedEntity {
  name: EntityName;
  description: string;
  fields: { name: string; type: string; description: string }[];
}

function describe(name: EntityName): DescribedEntity {
  const { description, columns } = entities[name];
  const fields = Object.entries(columns).map(([field, [type, meaning]]) => ({
    name: field,
    type,
    description: meaning,
  }));
  return { name, description, fields };
}

/** A field that the first entity has explained is only named again. */
function entityLines(
  { name, description, fields }: DescribedEntity,
  position: number,
  [first]: DescribedEntity[],
): string[] {
  const shared = fields.filter(
    (field) =>
      position > 0 && first!.fields.some((each) => each.name === field.name && each.description === field.description),
  );
  return [
    `${name}: ${description}`,
    ...(shared.length > 0 ? [`  ${shared.map((field) => field.name).join(', ')}: As in ${first!.name}.`] : []),
    ...fields
      .filter((field) => !shared.includes(field))
      .map((field) => `  ${field.name} ${field.type}: ${field.description}`),
  ];
}

export const getArtifactQuerySchema = defineTool({
  name: 'get_artifact_query_schema',
  description: 'List the tables, columns, limits and example statements of query_artifact_metadata.',
  input: z.object({
    entity: z.enum(ENTITY_NAMES).optional().describe('One table; all by default.'),
    include_examples: z.boolean().default(true).describe('Add statements that run.'),
  }),
  example: { entity: 'symbols' },
  async run({ entity, include_examples: withExamples }) {
    const names = entity ? [entity] : ENTITY_NAMES;
    const examples = withExamples ? names.flatMap((name) => entities[name].examples) : [];
    return {
      dialect: DIALECT,
      entities: names.map(describe),
      operators: OPERATORS,
      features: FEATURES,
      limits,
      examples: examples.map(([description, statement]) => ({ description, statement })),
    };
  },
  isEmpty: () => false,
  render: ({ entities: described, examples }) =>
    [
      DIALECT,
      `Operators: ${OPERATORS.join(', ')}. Also ${FEATURES.join(', ')}.`,
      `Limits: ${limits.rows} rows, ${limits.cellChars} characters a cell, ${limits.milliseconds / 1000} s.`,
      ...described.flatMap(entityLines),
      ...examples.map(({ description, statement }) => `-- ${description}\n${statement}`),
    ].join('\n'),
});
