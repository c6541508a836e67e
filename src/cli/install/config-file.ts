import { existsSync, readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { messageOf, ToolError } from '../../platform/errors.js';
import { replaceFile } from '../../platform/replace-file.js';
import { type ConfigFormat, type EntryPath, type Settings, tryParse } from './config-format.js';
import { jsoncFormat } from './jsonc-format.js';
import { tomlFormat } from './toml-format.js';

const BYTE_ORDER_MARK = '\uFEFF';

export function formatOf(file: string): ConfigFormat {
  return file.endsWith('.toml') ? tomlFormat : jsoncFormat;
}

/**
 * Sets the fields that `change` returns on one entry, or removes the entry if it returns none. Nothing is written
 * unless the new text parses to the old settings with just that change. Returns whether the file changed.
 */
export function editEntry(file: string, path: EntryPath, change: (entry?: Settings) => Settings | undefined): boolean {
  const format = formatOf(file);
  try {
    const original = existsSync(file) ? readUtf8(file) : '';
    const mark = original.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
    const text = original.slice(mark.length);
    const before = split(format.parse(text), path);
    const fields = change(before.entry);
    const wanted = fields && { ...before.entry, ...fields };
    if (isDeepStrictEqual(before.entry, wanted)) return false;

    const edited = fields ? format.setFields(text, path, fields) : format.removeEntry(text, path);
    const after = tryParse(format, edited);
    if (!after || !isDeepStrictEqual(split(after, path), { ...before, entry: wanted })) {
      throw new Error(`"${path.join('.')}" is written in a form that cannot be edited safely`);
    }
    replaceFile(file, mark + edited);
    return true;
  } catch (error) {
    const cause = messageOf(error).trim();
    throw new ToolError(
      'invalid',
      `Left ${file} untouched: ${cause}\nMend it, or edit it by hand with what --print shows.`,
    );
  }
}

function readUtf8(file: string): string {
  return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(file));
}

/** Our entry, and everything else. */
function split(settings: Settings, [serversKey, name]: EntryPath): { entry?: Settings; others: unknown } {
  // The parsers' objects have no prototype, and would not equal ours.
  const { [serversKey]: servers, ...rest } = structuredClone(settings);
  const { [name]: entry, ...otherServers } = (servers ?? {}) as Record<string, Settings | undefined>;
  return { entry, others: [rest, otherServers] };
}
