// Writes docs/API_REFERENCE.md from the registry. With --check, fails if the file is stale.
import { readFileSync, writeFileSync } from 'node:fs';
import { readRoutes } from '../src/http/openapi.js';
import { allPrompts } from '../src/prompts/prompts.js';
import type { Tool } from '../src/registry/define-tool.js';
import { type FieldSchema, inputSchemaOf } from '../src/registry/input-schema.js';
import { allTools, toolsets } from '../src/tools/catalog.js';

const target = new URL('../docs/API_REFERENCE.md', import.meta.url);

const code = (text: unknown): string => `\`${String(text)}\``;

function table(header: string[], rows: string[][]): string {
  const lines = [header, header.map(() => '---'), ...rows];
  return lines.map((cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`).join('\n');
}

function typeOf({ type = '', enum: values, items, minimum, maximum }: FieldSchema): string {
  if (values) return values.map(code).join(', ');
  if (items) return `list of ${typeOf(items)}`;
  return minimum === undefined && maximum === undefined ? type : `${type} ${minimum ?? ''}..${maximum ?? ''}`;
}

function sectionOf(tool: Tool): string {
  const { properties, required = [] } = inputSchemaOf(tool);
  const aliasesOf = (name: string): string[] =>
    Object.keys(tool.aliases ?? {}).filter((alias) => tool.aliases?.[alias] === name);
  const rows = Object.entries(properties)
    .filter(([name, field]) => name !== 'max_tokens' || field.default !== undefined)
    .map(([name, field]) => [
      [name, ...aliasesOf(name)].map(code).join(', '),
      typeOf(field),
      required.includes(name) ? 'required' : field.default === undefined ? '' : code(JSON.stringify(field.default)),
      field.description ?? '',
    ]);
  return [
    `### ${tool.name}`,
    tool.description,
    `Example: ${code(JSON.stringify(tool.example))}`,
    table(['Field', 'Type', 'Default', 'Meaning'], rows),
  ].join('\n\n');
}

const link = ({ name }: Tool): string => `[${name}](#${name.toLowerCase()})`;

const reference = `${[
  '# API reference',
  'Generated from the registry by `npm run docs`. [HTTP.md](HTTP.md) describes envelopes and errors, and [CONFIGURATION.md](CONFIGURATION.md#limits) the limits.',
  '## Routes',
  table(
    ['Route', 'Reply'],
    [
      [code('POST /tools/call/{name}'), 'Runs a tool on 1 to 3 queries.'],
      [code('POST /api/tools/{name}'), 'Runs a tool in the envelope of the [Tool API](HTTP.md#the-tool-api).'],
      [code('POST /sign-in'), 'Signs [the page](SECURITY.md#who-may-call) in.'],
      ...Object.entries(readRoutes).map(([path, summary]) => [code(`GET ${path}`), summary]),
    ],
  ),
  '## Prompts',
  table(
    ['Prompt', 'Purpose'],
    allPrompts.map(({ name, description }) => [code(name), description]),
  ),
  '## Toolsets',
  table(
    ['Toolset', 'Tools'],
    Object.entries(toolsets).map(([name, tools]) => [
      code(name),
      name === 'all' ? 'Every tool.' : tools.map(link).join(', '),
    ]),
  ),
  '## Tools',
  'Every tool also takes `max_tokens`, and the notes `mainResearchGoal`, `researchGoal` and `reasoning`.',
  ...allTools.map(sectionOf),
].join('\n\n')}\n`;

if (!process.argv.includes('--check')) writeFileSync(target, reference);
else if (readFileSync(target, 'utf8') !== reference) {
  console.error('docs/API_REFERENCE.md is stale. Run "npm run docs".');
  process.exitCode = 1;
}
