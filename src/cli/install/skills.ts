import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { packageFolder } from '../../platform/package-info.js';
import type { Host } from './hosts.js';

const SKILLS_FOLDER = join(packageFolder, 'skills');
// Tells our copies from the user's own skills of the same name.
const OUR_MARK = /^ {2}source: code-research\r?$/m;

export interface Skill {
  name: string;
  /** Where the host looks for it. */
  file: string;
}

export function skillsIn(hostFolder: string): Skill[] {
  return readdirSync(SKILLS_FOLDER).map((name) => ({ name, file: join(hostFolder, name, 'SKILL.md') }));
}

export function installSkill({ name, file }: Skill, cli: string[]): string {
  const text = withFullPaths(readFileSync(join(SKILLS_FOLDER, name, 'SKILL.md'), 'utf8'), cli);
  const present = existsSync(file) ? readFileSync(file, 'utf8') : undefined;
  if (present === text) return 'unchanged';
  if (present !== undefined && !OUR_MARK.test(present)) return 'kept yours';
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
  return 'written';
}

export function uninstallSkill({ file }: Skill): string {
  if (!existsSync(file)) return 'not there';
  if (!OUR_MARK.test(readFileSync(file, 'utf8'))) return 'kept yours';
  rmSync(file);
  removeIfEmpty(dirname(file));
  return 'removed';
}

/** Takes away the folders that were made only to hold skills. The agent's own folder stays. */
export function removeEmptySkillFolders({ folder, skillsFolder }: Host): void {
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

/** Inside a plugin a skill reaches the CLI and the references by relative paths, which a copy elsewhere cannot. */
function withFullPaths(text: string, cli: string[]): string {
  return text
    .replace(/`node [^`]*\/bin\/code-research`/, () => `\`${cli.map((word) => `"${word}"`).join(' ')}\``)
    .replace(/\]\(\.\.\/\.\.\/([^)]+)\)/g, (_link, path: string) => `](<${join(packageFolder, path)}>)`);
}
