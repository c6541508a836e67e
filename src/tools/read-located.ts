import type { ToolContext } from '../registry/define-tool.js';
import { ToolError } from '../platform/errors.js';
import type { Location } from '../files/location.js';
import { sourceOfFile, type TextSource } from '../files/reading/text-source.js';

/** The text of a file that a caller asked to read. */
export function textOfLocated(file: Location, { signal }: ToolContext): TextSource {
  const source = sourceOfFile(file, signal);
  if (source) return source;
  throw new ToolError(
    'invalid',
    `${file.relativePath} holds NUL bytes: it is binary, or UTF-16 without a byte order mark. Only text can be read.`,
  );
}
