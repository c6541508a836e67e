import type { ErrorKind } from '../../platform/errors.js';
import type { Tool } from '../../registry/define-tool.js';

const REPAIRABLE: ReadonlySet<ErrorKind | undefined> = new Set(['invalid', 'forbidden', 'not_found', 'too_large']);
const EXAMPLE_START = 'A call that works: ';
/** A message gives the cause, then how to mend the call. */
const ADVICE = /(?<=[.:] |\n)[A-Z][^]*/;

export interface RepairableError {
  obj: { error: { code: string; message: string; retry: string; try: string } };
  rendered: string;
}

const escaped = (text: string): string => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

/** The Tool API's form of a failure that other arguments would mend; undefined for any other outcome. */
export function repairableError(tool: Tool, kind: ErrorKind | undefined, text: string): RepairableError | undefined {
  if (!REPAIRABLE.has(kind)) return undefined;
  const [message = '', example] = text.replace(/^Error: /, '').split(EXAMPLE_START);
  const advice = ADVICE.exec(message)?.[0].trim();
  const remedy = advice ? `${advice} Then call ${tool.name} again.` : `${message} Send other arguments.`;
  const error = {
    code: 'invalid_tool_arguments',
    message: message.trim(),
    retry: 'yes, with other arguments',
    try: example ? EXAMPLE_START + example : remedy,
  };
  const children = Object.entries(error).map(([name, value]) => `<${name}>${escaped(value)}</${name}>`);
  return { obj: { error }, rendered: ['<tool_error>', ...children, '</tool_error>'].join('\n') };
}
