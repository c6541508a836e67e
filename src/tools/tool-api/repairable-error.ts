import type { ErrorKind } from '../../platform/errors.js';
import type { Tool } from '../../registry/define-tool.js';

const REPAIRABLE: ReadonlySet<ErrorKind | undefined> = new Set(['invalid', 'forbidden', 'not_found', 'too_large']);

export interface RepairableError {
  obj: { error: { code: string; message: string; retry: string; try: string } };
  rendered: string;
}

const escaped = (text: string): string => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

/** The Tool API's form of a failure that other arguments would mend; undefined for any other outcome. */
export function repairableError(tool: Tool, kind: ErrorKind | undefined, message: string): RepairableError | undefined {
  if (!REPAIRABLE.has(kind)) return undefined;
  const error = {
    code: 'invalid_tool_arguments',
    message,
    retry: 'yes, with other arguments',
    try: `${message} Send other arguments. Then call ${tool.name} again.`,
  };
  const children = Object.entries(error).map(([name, value]) => `<${name}>${escaped(value)}</${name}>`);
  return { obj: { error }, rendered: ['<tool_error>', ...children, '</tool_error>'].join('\n') };
}
