import { basename } from 'node:path';
import type { CallHierarchyItem, ServerCapabilities } from 'vscode-languageserver-protocol';
import type { CallContext } from '../platform/call-context.js';
import type { LanguageServer } from './language-server.js';
import {
  type Call,
  type Callable,
  type CallableKind,
  type Description,
  distinct,
  type Finding,
  keyOf,
  type Navigator,
  type Place,
  rangeAt,
  type Target,
} from './navigator.js';
import { NoAnswer } from './no-answer.js';
import type { Project } from './project.js';
import { type ItemCall, type Located, Requests } from './requests.js';
import type { SourceLines } from './source-lines.js';
import { pathOf } from './uris.js';
import { WholeProject } from './whole-project.js';

const MAX_ALIASES = 50;
const RENAMING = /^(\s+as\s+)([\p{L}_$][\p{L}\p{N}_$]*)/u;
const IMPORT = /^(import\s|export\s*(type\s*)?\{)/;

// By the protocol's SymbolKind numbers.
// prettier-ignore
const KINDS: Record<number, CallableKind> = {
  1: 'module', 2: 'module', 3: 'namespace', 4: 'module', 5: 'class', 6: 'method', 7: 'property', 8: 'property',
  9: 'method', 10: 'enum', 11: 'interface', 12: 'function', 13: 'variable', 14: 'constant', 23: 'class', 26: 'type',
};

interface Uses {
  references: Finding[];
  /** Where an import gives the symbol another name. */
  aliases: Target[];
}

/** Answers from a language server. Where the server knows nothing of a name, it throws `NoAnswer`, never "none". */
export class ServerNavigator implements Navigator {
  readonly engine: string;
  readonly #requests: Requests;
  readonly #whole: WholeProject;

  constructor(
    private readonly server: LanguageServer,
    project: Project,
    private readonly lines: SourceLines,
    context: CallContext,
  ) {
    this.engine = server.kind.name;
    this.#requests = new Requests(server, project.listing, context.signal);
    this.#whole = new WholeProject(server, project, context);
  }

  get caveats(): string[] {
    const { problem } = this.server.client.loading;
    const reported = problem && `${this.engine} reports: ${problem.replace(/\s+/g, ' ').slice(0, 300)}`;
    const early = `${this.engine} does not say when it has loaded, so an early answer may be incomplete.`;
    const { kind, setup } = this.server;
    return [setup.caveat, reported, kind.mayAnswerEarly ? early : undefined, ...this.#whole.caveats].filter(
      (caveat) => caveat !== undefined,
    );
  }

  async definitions(target: Target): Promise<Finding[]> {
    const found = await this.#definitions(target);
    if (found.length === 0) throw this.#unknown(target);
    return found;
  }

  async references(target: Target): Promise<Finding[]> {
    this.#whole.prefetch(target.name);
    const found = await this.#requests.places('definition', target);
    if (found.some((place) => this.#isImport(place))) throw this.#unknown(target);
    const isLocal = await this.#isLocal(target, found[0]);
    const { references } = await this.#uses(target, found, isLocal);
    if (references.length === 0) throw this.#unknown(target);
    if (!isLocal) await this.#whole.noteUnlinked(target.name, references);
    return references;
  }

  async implementations(target: Target): Promise<Finding[]> {
    this.#require('implementationProvider', 'implementations');
    const definitions = new Set((await this.definitions(target)).map(keyOf));
    const found = await this.#whole.search(target.name, () => this.#requests.places('implementation', target));
    // Asked of a body, some servers answer with that body.
    return found.filter((place) => !definitions.has(keyOf(place))).map(placeOf);
  }

  async describe(target: Target): Promise<Description> {
    const text = await this.#requests.hover(target);
    if (!text) throw this.#unknown(target);
    return { text, definitions: await this.#definitions(target) };
  }

  async callable(target: Target): Promise<Callable> {
    this.#require('callHierarchyProvider', 'calls');
    // Asked at a renamed import, pyright would answer for that one name.
    const definition = (await this.definitions(target)).find(({ path }) => this.#requests.isInRoot(path));
    const item = await this.#requests.callItem(definition ?? target);
    const callable = item && this.#callableOf(item, target);
    if (!callable) throw new NoAnswer(`${this.engine} sees nothing callable in ${target.name}`);
    return callable;
  }

  async #definitions(at: Place): Promise<Place[]> {
    return (await this.#requests.places('definition', at)).filter((place) => !this.#isImport(place)).map(placeOf);
  }

  /** TypeScript gives an import that it cannot follow as the definition. */
  #isImport({ path, extent }: Located): boolean {
    return IMPORT.test(this.#textFrom(path, extent.start));
  }

  async #uses(target: Target, definitions: Place[], isLocal = false): Promise<Uses> {
    const declared = new Set([...definitions, ...(await this.#counterparts(definitions[0]))].map(keyOf));
    const found: Place[] = [];
    const names = new Map([[keyOf(target), target]]);
    for (const name of names.values()) {
      const ask = (): Promise<Place[]> => this.#requests.places('references', name);
      for (const place of await (isLocal ? ask() : this.#whole.search(name.name, ask))) {
        found.push(place);
        const alias = names.size > MAX_ALIASES ? undefined : this.#aliasAfter(place);
        if (!alias || names.has(keyOf(alias))) continue;
        if ((await this.#definitions(alias)).some((other) => declared.has(keyOf(other))))
          names.set(keyOf(alias), alias);
      }
    }
    return {
      references: distinct(found).map((place) => ({ ...placeOf(place), isDefinition: declared.has(keyOf(place)) })),
      aliases: [...names.values()].slice(1),
    };
  }

  /** A local name is often a common word, for which no other project need be loaded. */
  async #isLocal(target: Target, definition: Place | undefined): Promise<boolean> {
    const { isLocal } = this.server.kind;
    if (!isLocal || definition?.path !== target.path) return false;
    const references = await this.#requests.places('references', target);
    if (references.some(({ path }) => path !== target.path)) return false;
    return isLocal(
      await this.#requests.hover(definition),
      this.lines.of(target.path)[definition.range.start.line] ?? '',
    );
  }

  /** A server that tells declarations from definitions leads from each to the other. */
  async #counterparts(definition: Place | undefined): Promise<Place[]> {
    const { declarationProvider } = this.server.client.capabilities;
    const isAsked = definition && declarationProvider && this.#requests.isInRoot(definition.path);
    return isAsked ? this.#definitions(definition) : [];
  }

  /** The `b` of `a as b`. Most servers do not follow a renamed import. */
  #aliasAfter({ path, range: { end } }: Place): Target | undefined {
    const [, gap, name] = RENAMING.exec(this.#textFrom(path, end)) ?? [];
    if (!gap || !name || name === 'default') return undefined;
    return { name, path, range: rangeAt(end.line, end.character + gap.length, name.length) };
  }

  /** `asked` is given for the item that the caller named. */
  #callableOf(item: CallHierarchyItem, asked?: Target): Callable | undefined {
    const path = pathOf(item.uri);
    if (!path) return undefined;
    const kind = KINDS[item.kind] ?? 'unknown';
    const { name, selectionRange: range } = this.server.kind.mendItem?.(item, this.lines.of(path)) ?? item;
    const written = this.#textFrom(path, range.start).slice(0, range.end.character - range.start.character);
    const target = written ? { name: written, path, range } : asked;
    return {
      name: kind === 'module' ? basename(path) : name,
      kind,
      path,
      range,
      extent: item.range,
      calls: async (direction): Promise<Call[]> => {
        const calls =
          direction === 'incoming' && target
            ? await this.#callers(item, target, asked !== undefined)
            : await this.#requests.calls(item, direction);
        return calls.flatMap(({ item: otherItem, sites }) => {
          const other = this.#callableOf(otherItem);
          return other ? [{ other, sites }] : [];
        });
      },
    };
  }

  /** The search for references comes first, because it loads the projects and finds the other names. */
  async #callers(item: CallHierarchyItem, target: Target, isAsked: boolean): Promise<ItemCall[]> {
    const standIn = this.server.kind.calledAs?.(target, this.lines.of(target.path));
    const called = standIn ?? target;
    const { references, aliases } = await this.#uses(called, await this.#definitions(called));
    if (isAsked) await this.#whole.noteUnlinked(called.name, references);
    let calls = await this.#requests.calls(item, 'incoming');
    for (const name of standIn ? [standIn, ...aliases] : aliases) {
      const named = await this.#requests.callItem(name);
      if (named) calls = calls.concat(await this.#requests.calls(named, 'incoming'));
    }
    return calls;
  }

  #textFrom(path: string, { line, character }: Place['range']['start']): string {
    return this.#requests.isInRoot(path) ? (this.lines.of(path)[line]?.slice(character, character + 300) ?? '') : '';
  }

  #require(capability: keyof ServerCapabilities, what: string): void {
    if (!this.server.client.capabilities[capability]) throw new NoAnswer(`${this.engine} does not find ${what}`);
  }

  #unknown({ name }: Target): NoAnswer {
    return new NoAnswer(`${this.engine} cannot resolve ${name} here`);
  }
}

function placeOf({ path, range }: Place): Place {
  return { path, range };
}
