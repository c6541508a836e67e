import { LRUCache } from 'lru-cache';
import { defineService } from '../platform/services.js';
import { type Roots, roots } from './roots.js';

const MAX_FOLDERS = 100;

/** The projects that the owner's CLI and MCP calls came from. They are no roots, and only the owner is told of them. */
class RecentProjects {
  readonly #folders = new LRUCache<string, true>({ max: MAX_FOLDERS });

  constructor(private readonly roots: Roots) {}

  note(folder: string | undefined): void {
    if (folder) this.#folders.set(folder, true);
  }

  /** The latest first. */
  all(): string[] {
    return [...new Set([...this.#folders.keys()].flatMap((folder) => this.roots.projectAround(folder) ?? []))];
  }
}

export const recentProjects = defineService({ create: (services) => new RecentProjects(services.get(roots)) });
