import type {
  CallHierarchyIncomingCall,
  CallHierarchyItem,
  CallHierarchyOutgoingCall,
  Hover,
  Location,
  LocationLink,
} from 'vscode-languageserver-protocol';
import type { Listing } from '../files/listing/listing.js';
import { pathWithin } from '../files/location.js';
import type { CallContext } from '../platform/call-context.js';
import type { QueryDocuments } from './documents.js';
import type { LanguageServer } from './language-server.js';
import { type Direction, distinct, type Place, type Range } from './navigator.js';
import { SecretsInView } from './secrets-in-view.js';
import type { SourceLines } from './source-lines.js';
import { pathOf, uriOf } from './uris.js';

const IMPORT = /^(import\s|export\s*(type\s*)?\{|(var|let|const)\s[^=]*=\s*require\([^)]*\)[.\w]*\s*([;,]|$))/;
const LOOK_AHEAD = 300;

interface Located extends Place {
  /** The whole statement around the name, if the server says. */
  extent: Range;
}

export interface ItemCall {
  item: CallHierarchyItem;
  sites: Range[];
}

/** The protocol's requests, one to one, with their several forms of answer made into one. */
export class Requests {
  readonly #secrets: SecretsInView;

  constructor(
    private readonly server: LanguageServer,
    private readonly documents: QueryDocuments,
    private readonly listing: Listing,
    private readonly lines: SourceLines,
    private readonly context: CallContext,
  ) {
    this.#secrets = new SecretsInView(documents, listing, context);
  }

  isInRoot(path: string): boolean {
    return pathWithin(this.listing.root, path) !== undefined;
  }

  /** The start of the rest of a line; empty outside the root. */
  textFrom(path: string, { line, character }: Range['start']): string {
    return this.isInRoot(path) ? (this.lines.of(path)[line]?.slice(character, character + LOOK_AHEAD) ?? '') : '';
  }

  /** TypeScript gives an import that it cannot follow as the definition, which is left out here. */
  async definitions(at: Place): Promise<Place[]> {
    return (await this.places('definition', at))
      .filter(({ path, extent }) => !IMPORT.test(this.textFrom(path, extent.start)))
      .map(({ path, range }) => ({ path, range }));
  }

  async places(
    question: 'definition' | 'references' | 'implementation',
    at: Place,
    isRepeat = false,
  ): Promise<Located[]> {
    const more = question === 'references' ? { context: { includeDeclaration: true } } : {};
    const answer = await this.#ask<Location | (Location | LocationLink)[]>(question, at, more);
    const places = [answer ?? []].flat().flatMap((found) => {
      const [uri, range, extent] =
        'uri' in found
          ? [found.uri, found.range, found.range]
          : [found.targetUri, found.targetSelectionRange, found.targetRange];
      const path = pathOf(uri);
      return path ? [{ path, range, extent }] : [];
    });
    for (const path of new Set(places.map((place) => place.path))) this.server.ignored.follow(path, this.listing);
    if (!isRepeat && (await this.#secrets.maskFiles(places.map(({ path }) => path))))
      return this.places(question, at, true);
    return distinct(places);
  }

  async hover(at: Place): Promise<string> {
    const { contents = [] } = (await this.#ask<Hover>('hover', at)) ?? {};
    const parts = [contents].flat().map((part) => (typeof part === 'string' ? part : part.value));
    return parts.join('\n').trim();
  }

  /** A hover that is to be shown. */
  async maskedHover(at: Place): Promise<string> {
    const text = await this.hover(at);
    return text && (await this.#secrets.maskSourcesOf(text)) ? this.hover(at) : text;
  }

  async callItem(at: Place): Promise<CallHierarchyItem | undefined> {
    return (await this.#ask<CallHierarchyItem[]>('prepareCallHierarchy', at))?.[0];
  }

  async calls(item: CallHierarchyItem, direction: Direction): Promise<ItemCall[]> {
    this.#open(pathOf(item.uri));
    const ask = async (): Promise<ItemCall[]> => {
      const calls = await this.server.client.request<(CallHierarchyIncomingCall | CallHierarchyOutgoingCall)[]>(
        `callHierarchy/${direction}Calls`,
        { item },
        this.context.signal,
      );
      return (calls ?? []).map((call) => ({ item: 'from' in call ? call.from : call.to, sites: call.fromRanges }));
    };
    const calls = await ask();
    return (await this.#secrets.maskFiles(calls.flatMap((call) => pathOf(call.item.uri) ?? []))) ? ask() : calls;
  }

  #ask<Result>(question: string, { path, range }: Place, more: object = {}): Promise<Result | null> {
    this.#open(path);
    const params = { textDocument: { uri: uriOf(path) }, position: range.start, ...more };
    return this.server.client.request<Result>(`textDocument/${question}`, params, this.context.signal);
  }

  #open(path: string | undefined): void {
    if (!path || !this.isInRoot(path) || !this.documents.isSource(path)) return;
    this.documents.open(path);
    this.server.ignored.follow(path, this.listing);
  }
}
