import { dirname } from 'node:path';
import type { CallContext } from '../platform/call-context.js';
import type { QueryDocuments } from './documents.js';
import type { LanguageServer } from './language-server.js';
import { filesMentioning } from './mentions.js';
import type { Project } from './project.js';

const MAX_OPENED = 200;
const SEARCH_TIMEOUT_MS = 60_000;

/**
 * Holds a server's searches against a text search. A server looks only in the projects that it has loaded and the
 * files that their settings include, and does not say what it left out.
 */
export class WholeProject {
  readonly caveats = new Set<string>();

  constructor(
    private readonly server: LanguageServer,
    private readonly documents: QueryDocuments,
    private readonly project: Project,
    private readonly context: CallContext,
  ) {
    if (project.path) this.caveats.add(`${server.kind.name} sees the project in ${project.path}/ only.`);
  }

  /** Starts the text search, so that it runs while the server works. */
  prefetch(name: string): void {
    void this.mentions(name);
  }

  /** Asks; if other files hold the name, opens them, which loads their projects, and asks again. */
  async search<T extends { path: string }>(name: string, ask: () => Promise<T[]>): Promise<T[]> {
    const { documents } = this;
    if (!this.server.kind.searchesOpenFiles) return ask();
    const [found, mentions] = await Promise.all([ask(), this.mentions(name)]);
    const answered = new Set(found.map(({ path }) => path));
    const sources = spreadOverFolders(mentions.filter((path) => documents.isSource(path)));
    if (sources.slice(MAX_OPENED).some((path) => !answered.has(path))) {
      this.caveats.add(`"${name}" is in ${sources.length} files; only the projects of ${MAX_OPENED} were searched.`);
    }
    const unseen = sources.slice(0, MAX_OPENED).filter((path) => !answered.has(path) && !documents.isOpen(path));
    for (const path of unseen) documents.open(path);
    return unseen.length > 0 ? ask() : found;
  }

  /** The files of the server's languages that hold the name. */
  mentions(name: string): Promise<string[]> {
    const { kind, mentions } = this.server;
    let paths = mentions.get(name);
    if (!paths) {
      const extensions = [...Object.keys(kind.languageIds), ...(kind.alsoUsedIn ?? [])];
      const { root, listing } = this.project;
      // Later calls share the search, so it does not end with this one.
      const signal = AbortSignal.timeout(SEARCH_TIMEOUT_MS);
      paths = filesMentioning(name, extensions, root, listing.top, { ...this.context, signal });
      paths.catch(() => mentions.delete(name));
      mentions.set(name, paths);
    }
    return paths;
  }
}

/** The first file of every folder comes before the second of any, since one open file loads its whole project. */
function spreadOverFolders(paths: string[]): string[] {
  const counts = new Map<string, number>();
  const ranked = paths.map((path) => {
    const rank = counts.get(dirname(path)) ?? 0;
    counts.set(dirname(path), rank + 1);
    return { path, rank };
  });
  return ranked.sort((a, b) => a.rank - b.rank).map(({ path }) => path);
}
