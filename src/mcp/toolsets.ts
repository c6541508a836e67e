import type { Tool as McpTool } from '@modelcontextprotocol/server';
import { ToolError } from '../platform/errors.js';
import type { Tool } from '../registry/define-tool.js';
import { inputSchemaOf } from '../registry/input-schema.js';
import { findTool, toolsets } from '../tools/catalog.js';

/** The tools that a comma list of toolsets and tool names stands for. */
export function selectTools(selection: string): Tool[] {
  const tools = selection.split(',').flatMap((word) => {
    const name = word.trim();
    const found = Object.hasOwn(toolsets, name) ? toolsets[name as keyof typeof toolsets] : findTool(name);
    if (found) return found;
    const choices = `${Object.keys(toolsets).join(', ')}, or names from "code-research tools"`;
    throw new ToolError('invalid', `"${name.slice(0, 80)}" is no toolset or tool. Choose from ${choices}.`);
  });
  return [...new Set(tools)];
}

/** "Read file" for `read_file` and for `readFile`. */
function titleOf({ name }: Tool): string {
  const words = name.replace(/_|(?=[A-Z])/g, ' ').toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** Fields for a program that reads a list to its end, as the page does. They work over MCP too, but are not offered. */
const PAGING_FIELDS: Record<string, string[]> = {
  impact: ['list', 'list_offset'],
  smart_callers: ['offset'],
  smart_callees: ['offset'],
};

export function definitionOf(tool: Tool): McpTool {
  const schema = inputSchemaOf(tool);
  // Its name says enough, and a model reads every definition on every turn.
  const budget = { ...schema.properties.max_tokens, description: undefined };
  const offered = Object.entries(schema.properties).filter(([name]) => !PAGING_FIELDS[tool.name]?.includes(name));
  const inputSchema: object = { ...schema, properties: { ...Object.fromEntries(offered), max_tokens: budget } };
  return {
    name: tool.name,
    title: titleOf(tool),
    description: tool.description,
    inputSchema: inputSchema as McpTool['inputSchema'],
    annotations: {
      readOnlyHint: true,
      destructiveHint: false,
      idempotentHint: true,
      openWorldHint: tool.openWorld ?? false,
    },
  };
}
