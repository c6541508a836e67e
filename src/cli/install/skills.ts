import { hash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isLink } from '../../platform/links.js';
import { packageFolder } from '../../platform/package-info.js';
import { replaceFile } from '../../platform/replace-file.js';
import type { Host } from './hosts.js';

const SKILLS_FOLDER = join(packageFolder, 'skills');
const OUR_MARK = /^ {2}source: code-research\n/m;
/** Follows the mark in an installed copy, and shows whether the rest is still as it was written. */
const CHECKSUM = /^ {2}checksum: sha256-(\w+)\n/m;
/** Of the skills of version 0.2.0, whose copies carry none, without the paths that were filled in. */
const RELEASED_CHECKSUMS = ['1abd0224d484c091', '82ad2af22273100e', '1efaee325dd13206'];

export interface SkillOutcome {
  outcome: 'written' | 'unchanged' | 'removed' | 'not there' | 'kept yours';
  /** Why it was kept. */
  reason?: string;
}

export interface Skill {
  name: string;
  /** Where the host looks for it. */
  file: string;
}

export function skillsIn(hostFolder: string | undefined): Skill[] {
  if (!hostFolder) return [];
  return readdirSync(SKILLS_FOLDER).map((name) => ({ name, file: join(hostFolder, name, 'SKILL.md') }));
}

const checksumOf = (text: string): string => hash('sha256', text).slice(0, 16);
/** A checkout of the user's dotfiles may have changed the line ends, which is no edit. */
const readSkill = (file: string): string => readFileSync(file, 'utf8').replaceAll('\r\n', '\n');

function isUnedited(text: string): boolean {
  const checksum = CHECKSUM.exec(text)?.[1];
  if (checksum) return checksum === checksumOf(text.replace(CHECKSUM, ''));
  const withoutPaths = text
    .replace(/`"[^"`]+" "[^"`]+code-research\.js"`/, '``')
    .replace(/\]\(<[^>]*[/\\]references[/\\]([^>]+)>\)/g, ']($1)');
  return RELEASED_CHECKSUMS.includes(checksumOf(withoutPaths));
}

/** `force` gives up the edits to a copy of ours, but never a skill that the user made. */
function reasonToKeep(file: string, force = false): string | undefined {
  if (isLink(file) || isLink(dirname(file))) return 'it is a link';
  if (!existsSync(file)) return undefined;
  const text = readSkill(file);
  if (!OUR_MARK.test(text)) return 'install did not write it';
  return force || isUnedited(text) ? undefined : 'you have edited it; --force discards the edits';
}

export function installSkill({ name, file }: Skill, cli: string[], force?: boolean): SkillOutcome {
  const reason = reasonToKeep(file, force);
  if (reason) return { outcome: 'kept yours', reason };
  const plain = withFullPaths(readSkill(join(SKILLS_FOLDER, name, 'SKILL.md')), cli);
  const text = plain.replace(OUR_MARK, `$&  checksum: sha256-${checksumOf(plain)}\n`);
  if (existsSync(file) && readSkill(file) === text) return { outcome: 'unchanged' };
  mkdirSync(dirname(file), { recursive: true });
  replaceFile(file, text);
  return { outcome: 'written' };
}

export function uninstallSkill({ file }: Skill, force?: boolean): SkillOutcome {
  const reason = reasonToKeep(file, force);
  if (reason) return { outcome: 'kept yours', reason };
  if (!existsSync(file)) return { outcome: 'not there' };
  rmSync(file);
  removeIfEmpty(dirname(file));
  return { outcome: 'removed' };
}

/** Takes away the folders that were made only to hold skills. The agent's own folder stays. */
export function removeEmptySkillFolders({ folder, skillsFolder }: Host): void {
  if (!skillsFolder) return;
  removeIfEmpty(skillsFolder);
  if (dirname(skillsFolder) !== folder) removeIfEmpty(dirname(skillsFolder));
}

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // It holds something, or is the user's link to another folder.
  }
}

/** An agent that was started from a desktop may not have the command on its PATH. */
function withFullPaths(text: string, cli: string[]): string {
  return text.replace(/`node [^`]*\/bin\/code-research`/, () => `\`${cli.map((word) => `"${word}"`).join(' ')}\``);
}
