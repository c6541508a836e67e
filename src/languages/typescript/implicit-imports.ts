// What frameworks bring into a file without an import: Vue's registered components, Nuxt's composables, and the class
// behind an Angular template.
import { isUnder, parentPath } from '../../files/paths.js';
import { best, nearness } from '../../graph/keys/references.js';
import { viewNamesOf } from '../../graph/keys/views.js';
import type { Project } from '../../graph/model/project.js';
import type { LanguageRules } from '../../graph/model/rules.js';
import type { Definition, SourceFile } from '../../graph/model/source-file.js';
import { EXTERNAL, NOTHING, UNKNOWN, type Value } from '../../graph/model/values.js';
import type { Evaluator } from '../../graph/resolve/evaluator.js';
import { remembered } from '../../platform/collections.js';
import { symbolAtLine } from '../../syntax/facts.js';
import { keyMark } from '../../syntax/keys/facts.js';
import { Flag, Kind } from '../../syntax/uses/facts.js';
import { componentNameOf, pascalCase } from '../../syntax/uses/file-name.js';
import { HOST } from './uses/markup-labels.js';

const AUTO_IMPORTED = /(?:^|\/)(?:composables|utils|stores)\/(?:[^/]+\/index|[^/]+)\.[cm]?[jt]s$/;

const wordsOf = (name: string): string[] => pascalCase(name).split(/(?=\p{Lu})/u);

/** Its own name, and Nuxt's: the folders below `components` come first, less the words that the name repeats. */
function tagsOf(path: string): string[] {
  const name = componentNameOf(path);
  const folders = /(?:^|\/)components\/(.*)$/.exec(parentPath(path))?.[1]?.split('/') ?? [];
  const prefix = folders.filter((folder) => !/^(?:global|\(.*\))$/.test(folder)).flatMap(wordsOf);
  const repeated = prefix.findIndex((_, at) => name.startsWith(prefix.slice(at).join('')));
  const long = prefix.slice(0, repeated < 0 ? undefined : repeated).join('') + name;
  return [...new Set([long, `Lazy${long}`, name])];
}

export class ImplicitImports {
  #components?: Map<string, string[]>;
  #nuxtFolders?: string[];

  constructor(
    private readonly project: Project,
    private readonly rules: LanguageRules,
  ) {}

  /** Undefined for a specifier that a program wrote. */
  resolve(specifier: string, from: SourceFile): Value | undefined {
    if (specifier === HOST) {
      const host = this.#hostOf(from);
      return host ? this.project.moduleAt(host.file.localPath) : NOTHING;
    }
    const tag = /^<(.+)>$/.exec(specifier)?.[1];
    if (!tag) return undefined;
    const named = this.#componentsByTag().get(tag) ?? [];
    const likeliest = best(
      named,
      (path) => Number(tagsOf(path)[0] === tag) + 2 * Number(/(?:^|\/)components\//.test(path)),
    );
    const [nearest, rival] = best(likeliest, (path) => nearness(path, from.localPath));
    return !nearest ? EXTERNAL : rival ? UNKNOWN : this.project.moduleAt(nearest);
  }

  stemsOf({ localPath }: SourceFile): string[] {
    return localPath.endsWith('.vue') ? tagsOf(localPath) : [];
  }

  unboundName(name: string, from: SourceFile, evaluator: Evaluator): Value | undefined {
    if (name === HOST) {
      const host = this.#hostOf(from);
      return host ? evaluator.selfIn(host) : UNKNOWN;
    }
    this.#nuxtFolders ??= this.project.pathsNamed(/^(?:nuxt\.config\.\w+|auto-imports\.d\.ts)$/).map(parentPath);
    const folders = this.#nuxtFolders.filter((folder) => isUnder(from.localPath, folder));
    const isOffered = (each: Definition): boolean =>
      each.parent.kind === Kind.File &&
      !each.has(Flag.Private) &&
      AUTO_IMPORTED.test(each.path) &&
      folders.some((folder) => isUnder(each.file.localPath, folder));
    const offered = folders.length > 0 ? this.project.definitionsNamed(name, this.rules).filter(isOffered) : [];
    return offered.length > 0 ? evaluator.named(best(offered, ({ path }) => nearness(path, from.path))) : undefined;
  }

  #componentsByTag(): Map<string, string[]> {
    if (!this.#components) {
      this.#components = new Map();
      for (const path of this.project.pathsNamed(/\.vue$/))
        for (const tag of tagsOf(path)) remembered(this.#components, tag, () => []).push(path);
    }
    return this.#components;
  }

  /** The nearest class whose `templateUrl` ends like the template's path. */
  #hostOf(template: SourceFile): Definition | undefined {
    const { index } = this.project;
    const hosts = viewNamesOf(template.localPath).flatMap((view) =>
      this.project.indexedMentioning(keyMark('view', 'consumes', view)).flatMap((indexed) => {
        const [file, facts] = [this.project.load(indexed), index.facts(indexed)];
        const line = facts?.keys?.keys?.find(({ name }) => name === view)?.line;
        const type = line && file?.rules === this.rules && file.symbol(symbolAtLine(facts.symbols, line));
        return type && type.kind === Kind.Type ? type : [];
      }),
    );
    return best(hosts, ({ file }) => nearness(file.localPath, template.localPath))[0];
  }
}
