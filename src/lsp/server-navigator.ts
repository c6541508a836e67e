import { basename } from 'node:path';
import type { CallHierarchyItem, ServerCapabilities } from 'vscode-languageserver-protocol';
import type { CallContext } from '../platform/call-context.js';
import type { LanguageServer } from './language-server.js';
import {
  type Call,
  type Callable,
  type CallableKind,
  type Description,
  type Finding,
  keyOf,
  type Navigator,
  type Target,
} from './navigator.js';
import { NoAnswer } from './no-answer.js';
import type { Project } from './project.js';
import { ReferenceSearch } from './reference-search.js';
import { type ItemCall, Requests } from './requests.js';
import type { SourceLines } from './source-lines.js';
import { pathOf } from './uris.js';
import { WholeProject } from './whole-project.js';

// By the protocol's SymbolKind numbers.
// prettier-ignore
const KINDS: Record<number, CallableKind> = {
  1: 'module', 2: 'module', 3: 'namespace', 4: 'module', 5: 'class', 6: 'method', 7: 'property', 8: 'property',
  9: 'method', 10: 'enum', 11: 'interface', 12: 'function', 13: 'variable', 14: 'constant', 23: 'class', 26: 'type',
};

/** Answers from a language server. Where the server knows nothing of a name, it throws `NoAnswer`, never "none". */
export class ServerNavigator implements Navigator {
  readonly engine: string;
  readonly #requests: Requests;
  readonly #whole: WholeProject;
  readonly #search: ReferenceSearch;
  readonly #caveats: string[] = [];

  constructor(
    private readonly server: LanguageServer,
    project: Project,
    private readonly lines: SourceLines,
    context: CallContext,
  ) {
    this.engine = server.kind.name;
    const documents = server.documents.forQuery();
    this.#requests = new Requests(server, documents, project.listing, lines, context);
    this.#whole = new WholeProject(server, documents, project, context);
    this.#search = new ReferenceSearch(server, project.root.path, this.#requests, this.#whole, lines);
  }

  get caveats(): string[] {
    const { problem } = this.server.client.loading;
    const reported = problem && `${this.engine} reports: ${problem.replace(/\s+/g, ' ').slice(0, 300)}`;
    const early = `${this.engine} does not say when it has loaded, so an early answer may be incomplete.`;
    const { kind, setup } = this.server;
    return [
      setup.caveat,
      this.server.ignored.caveat,
      reported,
      kind.mayAnswerEarly ? early : undefined,
      ...this.#whole.caveats,
      ...this.#caveats,
    ].filter((caveat) => caveat !== undefined);
  }

  async definitions(target: Target): Promise<Finding[]> {
    const found = await this.#requests.definitions(target);
    if (found.length === 0) throw this.#unknown(target);
    return found;
  }

  async references(target: Target): Promise<Finding[]> {
    this.#whole.prefetch(target.name);
    const isDeadImport =
      (await this.#requests.places('definition', target)).length > 0 &&
      (await this.#requests.definitions(target)).length === 0;
    const uses = isDeadImport ? undefined : await this.#search.find(target);
    if (!uses?.references.length) throw this.#unknown(target);
    if (uses.caveat) this.#caveats.push(uses.caveat);
    return uses.references;
  }

  async implementations(target: Target): Promise<Finding[]> {
    this.#require('implementationProvider', 'implementations');
    const definitions = new Set((await this.definitions(target)).map(keyOf));
    const found = await this.#whole.search(target.name, () => this.#requests.places('implementation', target));
    // Asked of a body, some servers answer with that body.
    return found.filter((place) => !definitions.has(keyOf(place))).map(({ path, range }) => ({ path, range }));
  }

  async describe(target: Target): Promise<Description> {
    const text = await this.#requests.maskedHover(target);
    if (!text) throw this.#unknown(target);
    return { text, definitions: await this.#requests.definitions(target) };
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

  /** `asked` is given for the item that the caller named. */
  #callableOf(item: CallHierarchyItem, asked?: Target): Callable | undefined {
    const path = pathOf(item.uri);
    if (!path) return undefined;
    const kind = KINDS[item.kind] ?? 'unknown';
    const { name, selectionRange: range } = this.server.kind.mendItem?.(item, this.lines.of(path)) ?? item;
    const written = this.#requests.textFrom(path, range.start).slice(0, range.end.character - range.start.character);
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
    const { aliases, strays, caveat } = await this.#search.find(called);
    if (strays.length > 0) throw new NoAnswer(`${this.engine} misses some uses of ${called.name}`);
    if (isAsked && caveat) this.#caveats.push(caveat);
    let calls = await this.#requests.calls(item, 'incoming');
    for (const name of standIn ? [standIn, ...aliases] : aliases) {
      const named = await this.#requests.callItem(name);
      if (named) calls = calls.concat(await this.#requests.calls(named, 'incoming'));
    }
    return calls;
  }

  #require(capability: keyof ServerCapabilities, what: string): void {
    if (!this.server.client.capabilities[capability]) throw new NoAnswer(`${this.engine} does not find ${what}`);
  }

  #unknown({ name }: Target): NoAnswer {
    return new NoAnswer(`${this.engine} cannot resolve ${name} here`);
  }
}
