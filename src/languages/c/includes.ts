// Which headers a file includes. No build is read, so a header is any file whose path ends as the #include does.
import { posix } from 'node:path';
import { remembered } from '../../platform/collections.js';
import type { Pace } from '../../platform/pace.js';
import { nameOf, parentPath } from '../../files/paths.js';
import type { Project } from '../../graph/model/project.js';
import { preferring } from '../../graph/resolve/choose.js';
import { bestFor } from './platforms.js';
import { pathsByName } from '../shared/package-rules.js';

const SOURCE = /\.(?:c|cc|cpp|cxx|c\+\+|cu)$/i;

const HEADERS_READ_AHEAD = 2000;

export const isSource = (path: string): boolean => SOURCE.test(path);

export class Includes {
  #byName?: Map<string, string[]>;
  readonly #included = new Map<string, string[]>();
  readonly #headers = new Map<string, string[]>();
  /** For a header, the files known to reach it and known not to. */
  readonly #reaching = new Map<string, Map<string, boolean>>();

  constructor(private readonly project: Project) {}

  /** The files that `a/b.h` or `<a/b.h>` may mean, the likeliest first. */
  find(specifier: string, from: string): string[] {
    return remembered(this.#headers, `${parentPath(from)} ${specifier}`, () => {
      const isSystem = specifier.startsWith('<');
      const written = posix.normalize(specifier.replace(/^<|>$/g, '').replaceAll('\\', '/'));
      const beside = posix.join(parentPath(from), written);
      if (!isSystem && this.project.has(beside)) return [beside];
      const ending = `/${written.replace(/^(?:\.\.\/)+/, '')}`;
      const all = this.#named(nameOf(written)).filter((path) => `/${path}`.endsWith(ending));
      // `<time.h>` does not mean `include/linux/time.h`.
      const isOnPath = (path: string): boolean =>
        /(?:^|\/)(?:include|inc|src|uapi)$|^$/.test(`/${path}`.slice(1, -ending.length));
      const fitting = isSystem && !written.includes('/') && all.length > 1 ? all.filter(isOnPath) : all;
      return bestFor(
        preferring(fitting, (path) => !isSystem || isOnPath(path)),
        from,
        (path) => path,
      );
    });
  }

  /** The first `reaches` would else read a project's common headers all at once. */
  async readAhead(from: string, pace: Pace): Promise<void> {
    const paths = new Set([from]);
    for (const path of paths) {
      if (this.#included.size >= HEADERS_READ_AHEAD) return;
      if (!this.#included.has(path)) for (const next of this.#includedBy(path)) paths.add(next);
      if (pace.isDue) await pace.rest();
    }
  }

  /** Whether `from` is the header, or includes it at any depth. */
  reaches(from: string, header: string): boolean {
    const known = remembered(this.#reaching, header, () => new Map([[header, true]]));
    const cameFrom = new Map<string, string | undefined>([[from, undefined]]);
    for (const path of cameFrom.keys()) {
      if (known.get(path)) {
        for (let each: string | undefined = path; each !== undefined; each = cameFrom.get(each)) known.set(each, true);
        return true;
      }
      if (known.has(path)) continue;
      for (const next of this.#includedBy(path)) if (!cameFrom.has(next)) cameFrom.set(next, path);
    }
    for (const path of cameFrom.keys()) known.set(path, false);
    return false;
  }

  #includedBy(path: string): string[] {
    return remembered(this.#included, path, () => {
      const file = this.project.file(path);
      return file?.specifiers().flatMap((specifier) => this.find(specifier, path)) ?? [];
    });
  }

  #named(name: string): string[] {
    this.#byName ??= pathsByName(this.project);
    return this.#byName.get(name) ?? [];
  }
}
