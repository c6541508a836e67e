import { existsSync, realpathSync } from 'node:fs';
import which from 'which';
import { messageOf, ToolError } from '../../platform/errors.js';
import { bundledFile } from '../../platform/package-info.js';
import { editEntry, formatOf } from './config-file.js';
import type { EntryPath, Settings } from './config-format.js';
import { type Host, HOST_NAMES, type HostName, hostsOn, type Machine } from './hosts.js';
import { installSkill, removeEmptySkillFolders, skillsIn, uninstallSkill } from './skills.js';

export interface InstallOptions {
  /** Show what would change, and change nothing. */
  print?: boolean;
  toolset?: string;
}

export interface Report {
  text: string;
  isError: boolean;
}

export function install(names: HostName[], options: InstallOptions, machine: Machine): Report[] {
  const cli = [stableNodePath(machine), bundledFile('code-research.js')];
  const fieldsFor = (host: Host, entry?: Settings): Settings => ({
    ...host.launchFields([...cli, 'mcp', ...(options.toolset ? ['--toolset', options.toolset] : mcpFlagsOf(entry))]),
    ...(!entry && host.initialFields),
  });
  return forEachHost(names, machine, (host, file, path) => {
    const skills = skillsIn(host.skillsFolder);
    if (options.print) {
      const snippet = formatOf(file).setFields('', path, fieldsFor(host));
      return [`Add to ${file}:`, snippet, ...skills.map((skill) => row('skill', skill.file))];
    }
    const changed = editEntry(file, path, (entry) => fieldsFor(host, entry));
    return [
      row(changed ? 'written' : 'unchanged', file),
      ...skills.map((skill) => row(installSkill(skill, cli), skill.file)),
      ...(changed ? [`  Restart ${host.title} to load the tools.`] : []),
    ];
  });
}

export function uninstall(names: HostName[], options: InstallOptions, machine: Machine): Report[] {
  return forEachHost(names, machine, (host, file, path) => {
    const skills = skillsIn(host.skillsFolder);
    if (options.print)
      return [`Remove ${path.join('.')} from ${file}`, ...skills.map((skill) => row('skill', skill.file))];
    const changed = editEntry(file, path, () => undefined);
    const skillRows = skills.map((skill) => row(uninstallSkill(skill), skill.file));
    removeEmptySkillFolders(host);
    return [changed ? row('edited', `${file} (removed ${path.join('.')})`) : row('not there', file), ...skillRows];
  });
}

const row = (outcome: string, file: string): string => `  ${outcome.padEnd(10)}  ${file}`;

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
    const file = host.configFiles.reduceRight((later, earlier) => (existsSync(earlier) ? earlier : later));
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

/** What the user has put after `mcp` in an entry, which a second install keeps. */
function mcpFlagsOf(entry: Settings = {}): string[] {
  const words = [entry.command, entry.args ?? []].flat().map(String);
  return words.includes('mcp') ? words.slice(words.indexOf('mcp') + 1) : [];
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
