import { execFileSync } from 'node:child_process';
import { type Files, openProject } from './project.js';

const IDENTITY = ['-c', 'user.name=test', '-c', 'user.email=test@example.test'];
/** Newer versions would go on writing to the repository after a commit. */
const NO_UPKEEP = ['-c', 'maintenance.auto=false'];

/** git in a folder, without the developer's settings. */
export function gitIn(cwd: string) {
  // Git for Windows knows the null device only by this name.
  const env = { ...process.env, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
  const git = (...args: string[]) =>
    execFileSync('git', [...IDENTITY, ...NO_UPKEEP, ...args], { cwd, env, encoding: 'utf8', stdio: 'pipe' }).trim();
  const commit = (message = 'Step') => {
    git('add', '--all');
    git('commit', '--quiet', '--allow-empty', '--message', message);
    return git('rev-parse', 'HEAD');
  };
  return { git, commit };
}

/** A project whose files are its first commit, on `main`. */
export function openRepository(files: Files) {
  const project = openProject(files);
  const { git, commit } = gitIn(project.root);
  git('init', '--quiet', '--initial-branch=main');
  return { ...project, git, commit, first: commit() };
}
