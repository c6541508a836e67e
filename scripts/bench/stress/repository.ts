// Files whose content is known at every moment, added to a copy of a corpus.
import { execFile, execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { sourceFiles } from '../corpus-copy.js';

const FOLDER = 'probes';
const FILES_CHANGED_BY_A_SWITCH = 60;
const WORKTREE_VERSIONS = 100;
const IDENTITY = ['-c', 'user.name=bench', '-c', 'user.email=bench@example.test'];

/** A file with a function and a route, whose names end in the file's version. Both use an anchor that never changes. */
export class Probe {
  /** Undefined while it is being replaced. */
  version?: number;
  readonly path: string;
  readonly anchor: string;
  /** The root's name in an identifier. */
  readonly source: string;

  constructor(
    readonly root: string,
    readonly name: string,
    version = 0,
  ) {
    this.path = `${FOLDER}/${name}.ts`;
    this.anchor = `anchor${name}`;
    this.source = basename(root);
    writeFileSync(join(root, FOLDER, `${this.anchor}.ts`), `export function ${this.anchor}() {}\n`);
    this.write(version);
  }

  /** Odd versions are saved as many editors save, by a rename. */
  write(version: number): void {
    const { anchor, name } = this;
    const text = `import { ${anchor} } from './${anchor}';
export function ${name}v${version}() { ${anchor}(); }
import express from 'express';
express().get('/${name}v${version}', () => undefined);
`;
    const file = join(this.root, this.path);
    writeFileSync(version % 2 ? `${file}~` : file, text);
    if (version % 2) renameSync(`${file}~`, file);
    this.version = version;
  }

  /** The versions of it that a reply speaks of. */
  versionsIn(reply: string): number[] {
    return [
      ...new Set(Array.from(reply.matchAll(new RegExp(`${this.name}v(\\d+)`, 'g')), ([, found]) => Number(found))),
    ];
  }
}

/** A folder that clients work in. */
export interface Checkout {
  root: string;
  /** The probe that git put there. */
  branch: Probe;
}

/** Two branches, which differ in one probe and in many of the corpus's own files. */
export class Repository implements Checkout {
  readonly branch: Probe;
  /** A file of the corpus that has a history. */
  readonly changedFile: string;
  switches = 0;
  #worktrees = 0;

  constructor(readonly root: string) {
    const git = (...args: string[]): unknown => execFileSync('git', [...IDENTITY, ...args], { cwd: root });
    const changed = sourceFiles(root).slice(0, FILES_CHANGED_BY_A_SWITCH);
    this.changedFile = changed[0]!;
    mkdirSync(join(root, FOLDER));
    writeFileSync(join(root, FOLDER, 'tsconfig.json'), '{}');
    this.branch = new Probe(root, 'branch');
    git('init', '--quiet', '--initial-branch=branch0');
    git('add', '.');
    git('commit', '--quiet', '--message', 'Start');
    git('checkout', '--quiet', '-b', 'branch1');
    for (const path of changed) appendFileSync(join(root, path), '\n');
    this.branch.write(1);
    git('commit', '--quiet', '--all', '--message', 'Change');
  }

  async switchBranch(): Promise<void> {
    const version = this.switches++ % 2;
    this.branch.version = undefined;
    await this.#git('checkout', '--quiet', `branch${version}`);
    this.branch.version = version;
  }

  /** Beside the repository. Its `branch` probe has a version that no other checkout has. */
  async addWorktree(): Promise<Checkout> {
    const version = WORKTREE_VERSIONS + this.#worktrees++;
    const root = `${this.root}-${version}`;
    await this.#git('worktree', 'add', '--quiet', '--detach', root, 'branch0');
    return { root, branch: new Probe(root, 'branch', version) };
  }

  async removeWorktree({ root }: Checkout): Promise<void> {
    await this.#git('worktree', 'remove', '--force', root);
  }

  #git(...args: string[]): Promise<unknown> {
    return promisify(execFile)('git', args, { cwd: this.root });
  }
}
