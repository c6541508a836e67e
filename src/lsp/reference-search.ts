import { someOf } from '../platform/wording.js';
import { pathWithin } from '../files/location.js';
import type { LanguageServer } from './language-server.js';
import { distinct, type Finding, keyOf, type Place, rangeAt, type Target } from './navigator.js';
import { seemsProse, spotsOn } from './occurrences.js';
import type { Requests } from './requests.js';
import type { SourceLines } from './source-lines.js';
import type { WholeProject } from './whole-project.js';

const MAX_ALIASES = 50;
const MAX_CHECKED = 300;
const RENAMING = /^(\s+as\s+)([\p{L}_$][\p{L}\p{N}_$]*)/u;

export interface Uses {
  references: Finding[];
  /** Where an import gives the symbol another name. */
  aliases: Target[];
  /** The references that the server's own search missed, though each leads to the definition. */
  strays: Place[];
  /** Names the other places that hold the name, so that a gap never passes for "none". */
  caveat?: string;
}

/** A server's references, with what it misses by itself: other projects, other names, and CommonJS imports. */
export class ReferenceSearch {
  constructor(
    private readonly server: LanguageServer,
    private readonly root: string,
    private readonly requests: Requests,
    private readonly whole: WholeProject,
    private readonly lines: SourceLines,
  ) {}

  async find(target: Target): Promise<Uses> {
    const definitions = await this.requests.definitions(target);
    const declared = new Set([...definitions, ...(await this.#counterparts(definitions[0]))].map(keyOf));
    const marked = (places: Place[]): Finding[] =>
      distinct(places).map(({ path, range }) => ({ path, range, isDefinition: declared.has(keyOf({ path, range })) }));
    if (await this.#isLocal(target, definitions[0])) {
      return { references: marked(await this.requests.places('references', target)), aliases: [], strays: [] };
    }
    const { found, aliases } = await this.#underEveryName(target, declared);
    const { strays, unexplained } = await this.#checkOtherFiles(target.name, found, declared);
    return { references: marked([...found, ...strays]), aliases, strays, caveat: this.#describe(target, unexplained) };
  }

  async #underEveryName(target: Target, declared: Set<string>): Promise<{ found: Place[]; aliases: Target[] }> {
    const found: Place[] = [];
    const names = new Map([[keyOf(target), target]]);
    for (const name of names.values()) {
      for (const place of await this.whole.search(name.name, () => this.requests.places('references', name))) {
        found.push(place);
        const alias = names.size > MAX_ALIASES ? undefined : this.#aliasAfter(place);
        if (!alias || names.has(keyOf(alias))) continue;
        const leadsBack = (await this.requests.definitions(alias)).some((other) => declared.has(keyOf(other)));
        if (leadsBack) names.set(keyOf(alias), alias);
      }
    }
    return { found, aliases: [...names.values()].slice(1) };
  }

  /** In files that hold the name but no reference, asks what each occurrence means. */
  async #checkOtherFiles(
    name: string,
    found: Place[],
    declared: Set<string>,
  ): Promise<{ strays: Place[]; unexplained: string[] }> {
    const { kind, documents } = this.server;
    const linked = new Set(found.map(({ path }) => path));
    const strays: Place[] = [];
    const unexplained: string[] = [];
    let checksLeft = kind.searchesOpenFiles ? MAX_CHECKED : 0;
    for (const path of (await this.whole.mentions(name)).filter((other) => !linked.has(other))) {
      const lines = checksLeft > 0 && documents.isSource(path) ? this.lines.of(path) : [];
      const spots = lines.flatMap((_, line) => spotsOn(lines, line, name));
      checksLeft -= spots.length;
      const places = spots.map(({ line, character }) => ({ path, range: rangeAt(line, character, name.length) }));
      const meanings = checksLeft < 0 ? [] : await Promise.all(places.map((place) => this.requests.definitions(place)));
      const ours = places.filter((_, at) => meanings[at]?.some((meaning) => declared.has(keyOf(meaning))));
      const isExplained =
        meanings.length > 0 && spots.every((spot, at) => meanings[at]!.length > 0 || seemsProse(lines, spot));
      // The last use also leads to the variable that `require` filled.
      if (ours.length > 0) strays.push(...ours, ...(await this.requests.places('references', ours.at(-1)!)));
      else if (!isExplained) unexplained.push(path);
    }
    return { strays, unexplained };
  }

  #describe({ name }: Target, unexplained: string[]): string | undefined {
    if (unexplained.length === 0) return undefined;
    const named = someOf(unexplained.map((path) => pathWithin(this.root, path) ?? path));
    return `"${name}" is also in ${named}: a namesake, or a use that ${this.server.kind.name} cannot resolve.`;
  }

  /** A local name is often a common word, for which no other project need be loaded. */
  async #isLocal(target: Target, definition: Place | undefined): Promise<boolean> {
    const { isLocal } = this.server.kind;
    if (!isLocal || definition?.path !== target.path) return false;
    const references = await this.requests.places('references', target);
    if (references.some(({ path }) => path !== target.path)) return false;
    const line = this.lines.of(target.path)[definition.range.start.line] ?? '';
    return isLocal(await this.requests.hover(definition), line);
  }

  /** A server that tells declarations from definitions leads from each to the other. */
  async #counterparts(definition: Place | undefined): Promise<Place[]> {
    const { declarationProvider } = this.server.client.capabilities;
    const isAsked = definition && declarationProvider && this.requests.isInRoot(definition.path);
    return isAsked ? this.requests.definitions(definition) : [];
  }

  /** The `b` of `a as b`. */
  #aliasAfter({ path, range: { end } }: Place): Target | undefined {
    const [, gap, name] = RENAMING.exec(this.requests.textFrom(path, end)) ?? [];
    if (!gap || !name || name === 'default') return undefined;
    return { name, path, range: rangeAt(end.line, end.character + gap.length, name.length) };
  }
}
