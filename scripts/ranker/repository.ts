import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Case } from './cases.js';

const OUTPUT = { encoding: 'utf8', maxBuffer: 2 ** 29 } as const;

/** A git repository that cases are drawn from. */
export class Repository {
  readonly #texts = new Map<string, string | undefined>();

  constructor(
    readonly name: string,
    private readonly path: string,
    private readonly work: string,
  ) {}

  git(...args: string[]): string {
    return execFileSync('git', ['-C', this.path, ...args], OUTPUT).trimEnd();
  }

  /** Undefined if git prints nothing. A partial clone's log ends at the first file that it lacks. */
  tryGit(...args: string[]): string | undefined {
    return spawnSync('git', ['-C', this.path, ...args], OUTPUT).stdout || undefined;
  }

  readerAt(revision: string): (path: string) => string | undefined {
    return (path) => {
      const object = `${revision}:${path}`;
      if (!this.#texts.has(object)) this.#texts.set(object, this.tryGit('show', object));
      return this.#texts.get(object);
    };
  }

  /** Checks the revision out, and writes the cases that are asked of it, or of its folder `root`. */
  save(label: string, revision: string, cases: Case[], root = ''): void {
    const name = `${label}-${this.name}-${revision.slice(0, 8)}`;
    const tree = join(this.work, 'trees', name);
    if (!existsSync(tree)) this.#checkOut(`${revision}:${root.replace(/^\.$/, '')}`, join(tree, root));
    mkdirSync(join(this.work, 'cases'), { recursive: true });
    const set = { name, repository: this.name, folder: join(tree, root), cases };
    writeFileSync(join(this.work, 'cases', `${name}.json`), JSON.stringify(set));
    console.log(`${name}: ${cases.length} cases`);
  }

  /** Files that a partial clone lacks are left out. */
  #checkOut(tree: string, folder: string): void {
    mkdirSync(folder, { recursive: true });
    const env = { ...process.env, GIT_INDEX_FILE: join(this.work, 'index') };
    const place = ['--git-dir', this.git('rev-parse', '--absolute-git-dir'), '--work-tree', folder];
    execFileSync('git', [...place, 'read-tree', tree], { env });
    spawnSync('git', [...place, 'checkout-index', '--all'], { env, cwd: folder });
  }
}
