import { existsSync, realpathSync } from 'node:fs';
import which from 'which';
import { messageOf, ToolError } from '../../platform/errors.js';
import { isLink } from '../../platform/links.js';
import { bundledFile } from '../../platform/package-info.js';
import { editEntry, formatOf } from './config-file.js';
import type { EntryPath, Settings } from './config-format.js';
import { changedFields, commandFor, isOurs } from './entry.js';
import { type Host, HOST_NAMES, type HostName, hostsOn, type Machine } from './hosts.js';
import {
  installSkill,
  removeEmptySkillFolders,
  type Skill,
  type SkillOutcome,
  skillsIn,
  uninstallSkill,
} from './skills.js';

export interface InstallOptions {
  /** Show what would change, and change nothing. */
  print?: boolean;
  toolset?: string;
  /** Replace or remove an entry of the user's, and give up edits to our skills. */
  force?: boolean;
}

export interface Report {
  text: string;
  isError: boolean;
}

const NOT_OURS = 'install did not write it';

export function install(names: HostName[], options: InstallOptions, machine: Machine): Report[] {
  const cli: [string, string] = [stableNodePath(machine), bundledFile('code-research.js')];
  const fieldsFor = (host: Host, entry?: Settings): Settings => ({
    ...host.launchFields(commandFor(entry, cli, options.toolset)),
    ...(!entry && host.initialFields),
  });
  return forEachHost(names, machine, (host, file, path) => {
    const skills = skillsIn(host.skillsFolder);
    if (options.print) {
      const snippet = formatOf(file).setFields('', path, fieldsFor(host));
      return [`Add to ${file}:`, snippet, ...skills.map((skill) => row('skill', skill.file))];
    }
    if (options.force) editEntry(file, path, (entry) => (entry && isOurs(entry) ? {} : undefined));
    let isKept = false;
    const changed = editEntry(file, path, (entry) => {
      isKept = entry !== undefined && !isOurs(entry);
      return isKept ? {} : fieldsFor(host, entry);
    });
    return [
      isKept
        ? row('kept yours', file, `${path.join('.')}: ${NOT_OURS}; --force replaces it`)
        : row(changed ? 'written' : 'unchanged', file),
      ...skills.map((skill) => skillRow(skill, installSkill(skill, cli, options.force))),
      ...(changed ? [`  Restart ${host.title} to load the tools.${host.advice ? ` ${host.advice}` : ''}`] : []),
    ];
  });
}

export function uninstall(names: HostName[], options: InstallOptions, machine: Machine): Report[] {
  return forEachHost(names, machine, (host, file, path) => {
    const skills = skillsIn(host.skillsFolder);
    if (options.print) {
      const rows = skills.map((skill) => row('skill', skill.file));
      return [
        `Remove ${path.join('.')} from ${file}`,
        ...rows,
        ...(options.force ? [] : ['What you have changed stays.']),
      ];
    }
    let reason: string | undefined;
    const changed = editEntry(file, path, (entry) => {
      reason = entry && !options.force ? reasonToKeep(entry, host) : undefined;
      return reason ? {} : undefined;
    });
    const skillRows = skills.map((skill) => skillRow(skill, uninstallSkill(skill, options.force)));
    removeEmptySkillFolders(host);
    if (reason) return [row('kept yours', file, `${path.join('.')}: ${reason}; --force removes it`), ...skillRows];
    return [changed ? row('edited', file, `removed ${path.join('.')}`) : row('not there', file), ...skillRows];
  });
}

function reasonToKeep(entry: Settings, host: Host): string | undefined {
  if (!isOurs(entry)) return NOT_OURS;
  const fields = changedFields(entry, host);
  return fields.length > 0 ? `you have changed its ${fields.join(', ')}` : undefined;
}

const row = (outcome: string, file: string, note?: string): string =>
  `  ${outcome.padEnd(10)}  ${file}${note ? ` (${note})` : ''}`;

const skillRow = ({ file }: Skill, { outcome, reason }: SkillOutcome): string => row(outcome, file, reason);

/** One host's broken settings do not stop the others. */
function forEachHost(
  names: HostName[],
  machine: Machine,
  act: (host: Host, file: string, path: EntryPath) => string[],
): Report[] {
  const hosts = hostsOn(machine);
  const chosen = names.length > 0 ? names : HOST_NAMES.filter((name) => isPresent(hosts[name]));
  if (chosen.length === 0)
    throw new ToolError('not_found', `Found no agent's settings. Name one: ${HOST_NAMES.join(', ')}.`);
  return chosen.map((name) => {
    const host = hosts[name];
    const file = host.configFiles.reduceRight((later, earlier) =>
      existsSync(earlier) || isLink(earlier) ? earlier : later,
    );
    try {
      return { text: [host.title, ...act(host, file, [host.serversKey, 'code-research'])].join('\n'), isError: false };
    } catch (error) {
      return { text: `Error: ${host.title}: ${messageOf(error)}`, isError: true };
    }
  });
}

function isPresent({ folder, configFiles }: Host): boolean {
  return [folder, ...configFiles].some((path) => existsSync(path));
}

/**
 * A full path, since an editor's PATH often lacks Node and Windows hosts cannot launch npm's .cmd shims. The link on
 * the PATH outlives an upgrade of Node, where its target does not; fnm's links, though, last only as long as one shell.
 */
function stableNodePath({ variables }: Machine): string {
  const linked = which.sync('node', { nothrow: true, path: variables.PATH });
  const isStable =
    linked && !linked.includes('fnm_multishells') && realpathSync(linked) === realpathSync(process.execPath);
  return isStable ? linked : process.execPath;
}
