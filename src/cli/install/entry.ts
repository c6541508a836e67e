// Tells an MCP entry that `install` wrote, in this version or an earlier one, from one that the user wrote or changed.
import { existsSync } from 'node:fs';
import { win32 } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Settings } from './config-format.js';
import type { Host } from './hosts.js';

const OUR_SCRIPT = /[/\\]dist[/\\]code-research\.js$/;

const commandOf = ({ command, args }: Settings): string[] => [command ?? [], args ?? []].flat().map(String);

/** Whether it starts the server as `install` does: by the full paths of Node and of some copy of this package. */
export function isOurs(entry: Settings): boolean {
  const [node = '', script = '', verb] = commandOf(entry);
  const isNode = /^node(?:js)?[\d.-]*(?:\.exe)?$/i.test(win32.basename(node));
  return isNode && [node, script].every(win32.isAbsolute) && OUR_SCRIPT.test(script) && verb === 'mcp';
}

const withoutToolset = (flags: string[]): string[] =>
  flags.filter((flag, at) => !/^--toolset(?:=|$)/.test(flag) && flags[at - 1] !== '--toolset');

/** The command for an entry of ours, or for a new one. The user's flags stay, and so does their Node while it works. */
export function commandFor(entry: Settings | undefined, [node, script]: [string, string], toolset?: string): string[] {
  const [oldNode, oldScript, , ...flags] = commandOf(entry ?? {});
  const keepsNode = oldNode !== undefined && oldScript === script && existsSync(oldNode);
  return [
    keepsNode ? oldNode : node,
    script,
    'mcp',
    ...(toolset ? [...withoutToolset(flags), '--toolset', toolset] : flags),
  ];
}

/** The fields of an entry of ours that the user has added or changed. */
export function changedFields(entry: Settings, host: Host): string[] {
  const command = commandOf(entry);
  const written: Settings = { ...host.launchFields(command), ...host.initialFields };
  const isAsWritten = ([field, value]: [string, unknown]): boolean => {
    const own = written[field];
    // An earlier version's list may be shorter, and agents add an empty `env` when they save their settings.
    if (Array.isArray(own) && Array.isArray(value)) return value.every((item) => own.includes(item));
    return isDeepStrictEqual(value, own ?? {});
  };
  const fields = Object.entries(entry).flatMap((pair) => (isAsWritten(pair) ? [] : pair[0]));
  return withoutToolset(command.slice(3)).length > 0 ? ['arguments', ...fields] : fields;
}
