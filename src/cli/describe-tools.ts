import { ToolError } from '../platform/errors.js';
import type { Tool } from '../registry/define-tool.js';
import { fieldMeantBy } from '../registry/field-names.js';
import { type FieldSchema, inputSchemaOf } from '../registry/input-schema.js';
import { allTools, findTool } from '../tools/catalog.js';
import { table } from './output.js';
import type { Flag } from './short-commands.js';

export function describeTools(name: string | undefined, json?: boolean): string {
  if (name === undefined) {
    if (json) return JSON.stringify(allTools.map(({ name, description }) => ({ name, description })));
    return table(allTools.map(({ name, description }) => [name, description]));
  }
  const tool = findTool(name);
  if (!tool) throw new ToolError('not_found', `No tool is named "${name}". "code-research tools" lists them.`);
  if (!json) return describeTool(tool);
  return JSON.stringify({
    name,
    description: tool.description,
    inputSchema: inputSchemaOf(tool),
    example: tool.example,
  });
}

/** The flag for the field of a tool that a spelling such as `--max-depth` means, if there is one. */
export function flagForField(toolName: string, flag: string): Flag[] {
  const tool = findTool(toolName)!;
  const field = fieldMeantBy(tool, flag.slice(2));
  if (!field) return [];
  return [[inputSchemaOf(tool).properties[field]!.type === 'boolean' ? flag : `${flag} <value>`, field]];
}

function describeTool(tool: Tool): string {
  const { properties, required = [] } = inputSchemaOf(tool);
  const rows = Object.entries(properties).map(([field, schema]) => {
    const facts = [typeOf(schema), required.includes(field) && 'required', ...boundsOf(schema)].filter(Boolean);
    return [`  ${field}`, [schema.description, `(${facts.join(', ')})`].filter(Boolean).join(' ')];
  });
  const example = `code-research call ${tool.name} '${JSON.stringify(tool.example).replaceAll("'", "'\\''")}'`;
  return [tool.description, table(rows), example].join('\n\n');
}

function typeOf({ type = 'any', items, enum: choices }: FieldSchema): string {
  return items ? `list of ${typeOf(items)}` : (choices?.join('|') ?? type);
}

function boundsOf({ minimum, maximum, default: fallback }: FieldSchema): (string | false)[] {
  return [
    minimum !== undefined && (maximum === undefined ? `from ${minimum}` : `${minimum} to ${maximum}`),
    fallback !== undefined && `default ${JSON.stringify(fallback)}`,
  ];
}
