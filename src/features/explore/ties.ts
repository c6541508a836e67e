// What a piece uses, what uses it, and what implements it: from the call graph, or by name where there is none.
import { EntryPoints } from '../../graph/entry-points.js';
import type { Definition, Site } from '../../graph/model/source-file.js';
import { remembered } from '../../platform/collections.js';
import { isCallable } from '../../syntax/facts.js';
import { isMember } from '../../syntax/terms/units.js';
import { splitWords } from '../../syntax/terms/words.js';
import { Flag, Kind, Use } from '../../syntax/uses/facts.js';
import { bareName, type Codebase, isContainer, type Piece } from './codebase.js';

/** The uses of a name that more files mention take too long to resolve, and say little. */
const MAX_MENTIONS = 40;
const MAX_INTERFACE_MENTIONS = 120;
/** A name with more definitions does not say which is meant. */
const FEW_NAMESAKES = 2;
const MAX_NAMES = 20;
const IDENTIFIER = /[A-Za-z_$][\w$]{3,}/g;

export interface Tie {
  /** The other end. */
  piece: Piece;
  /** Where the use is written. */
  line: number;
  /** Whether it is a call that the graph has resolved. Other ties may rank pieces, but are never stated. */
  isCall: boolean;
  /** The interface's method, if that is what the call names. */
  via?: Piece;
}

const isFunctionDefinition = ({ kind }: Definition): boolean => kind === Kind.Function;

export class Ties {
  readonly #used = new Map<Piece, Tie[]>();
  readonly #users = new Map<Piece, Tie[]>();
  readonly #implementations = new Map<Piece, Piece[]>();
  readonly #definers = new Map<string, Piece[]>();

  constructor(
    readonly codebase: Codebase,
    /** Whether a piece may be part of the answer. */
    private readonly accepts: (piece: Piece) => boolean,
  ) {}

  usedBy(piece: Piece): Tie[] {
    return remembered(this.#used, piece, () => {
      if (isContainer(piece.kind) || piece.role === 'docs') return [];
      const definition = this.codebase.definitionOf(piece);
      return this.#kept(piece, definition ? this.#callees(definition) : this.namedIn(piece));
    });
  }

  usersOf(piece: Piece): Tie[] {
    return remembered(this.#users, piece, () => {
      const definition = this.codebase.definitionOf(piece);
      return this.#kept(piece, definition ? this.#references(definition) : this.#namingInFile(piece));
    });
  }

  /** The overrides of a method, or the types behind an interface. */
  implementationsOf(piece: Piece): Piece[] {
    return remembered(this.#implementations, piece, () => {
      const { codebase } = this;
      const definition = codebase.definitionOf(piece);
      if (!definition || definition.has(Flag.Constructor)) return [];
      if (this.#isCommon(definition, codebase.isAbstract(piece) ? MAX_INTERFACE_MENTIONS : MAX_MENTIONS)) return [];
      const { hierarchy } = codebase.graph;
      const all = isContainer(piece.kind) ? hierarchy.implementations(definition) : hierarchy.overrides(definition);
      return all.flatMap((each) => codebase.symbolAt(each) ?? []).filter(this.accepts);
    });
  }

  /** The HTTP route that a function handles, such as `GET /cart`. */
  routeOf(piece: Piece): string | undefined {
    const definition = this.codebase.definitionOf(piece);
    const [entry] =
      !definition || this.#isCommon(definition) ? [] : new EntryPoints(this.codebase.graph).of(definition);
    return entry && `${entry.method} ${entry.pattern}`;
  }

  /** The definitions whose names a piece spells: those of its own file, and those that few files have. */
  namedIn(piece: Piece): Tie[] {
    const lines = this.codebase.linesOf(piece.file);
    const firstLines = new Map<string, number>();
    for (let line = piece.startLine; line <= piece.endLine; line++) {
      for (const name of lines[line - 1]?.match(IDENTIFIER) ?? [])
        if (!firstLines.has(name)) firstLines.set(name, line);
    }
    const own = this.codebase.piecesIn(
      piece.file,
      (symbol) => isCallable(symbol.kind) && firstLines.has(bareName(symbol)),
    );
    // One plain word may be anything; `retry_delay` is surely code.
    const compounds = [...firstLines.keys()].filter((name) => splitWords(name).length > 1).slice(0, MAX_NAMES);
    const named = new Set([...own, ...compounds.flatMap((name) => this.#definersOf(name))]);
    return this.#kept(
      piece,
      [...named].map((each) => ({ piece: each, line: firstLines.get(bareName(each.symbol!)) ?? 0, isCall: false })),
    );
  }

  #definersOf(name: string): Piece[] {
    return remembered(this.#definers, name, () => {
      const { codebase } = this;
      const all = codebase.filesDefining(name);
      const files = all.length > MAX_MENTIONS ? [] : all.filter((file) => codebase.roleOf(file) === 'source');
      if (files.length > FEW_NAMESAKES) return [];
      return files.flatMap((file) =>
        codebase.piecesIn(file, (symbol) => bareName(symbol) === name && !isMember(symbol)),
      );
    });
  }

  /** A call that is not resolved may mean a function of that name in the same file. */
  #callees({ file, line, endLine }: Definition): Tie[] {
    const { usages } = this.codebase.graph;
    return file.sitesBetween(line, endLine).flatMap((site) => {
      if (site.use !== Use.Call && !file.definitionsNamed(site.name).some(isFunctionDefinition)) return [];
      const { targets, isCall, status } = usages.resolve(site);
      const guesses =
        status === 'unknown' && isCall ? file.definitionsNamed(site.name).filter(isFunctionDefinition) : [];
      return [
        ...targets.flatMap((target) => this.#tie(target, site, isCall)),
        ...(guesses.length > FEW_NAMESAKES ? [] : guesses).flatMap((guess) => this.#tie(guess, site, false)),
      ];
    });
  }

  #references(definition: Definition): Tie[] {
    const { usages, hierarchy } = this.codebase.graph;
    if (this.#isCommon(definition) || definition.has(Flag.Constructor)) {
      const sites = definition.file.sitesNamed(definition.name);
      const own = sites.filter((site) => usages.resolve(site).targets.includes(definition));
      return own.flatMap((site) => this.#tie(site, site, site.isWrittenAsCall));
    }
    if (definition.isPlainData) {
      const reads = usages.references(definition).filter(({ use }) => use !== Use.Import);
      return reads.flatMap((site) => this.#tie(site, site, site.isWrittenAsCall));
    }
    const uses = (target: Definition): Site[] => usages.references(target).filter(({ use }) => use <= Use.Value);
    return [
      ...uses(definition).flatMap((site) => this.#tie(site, site, usages.resolve(site).isCall)),
      ...hierarchy
        .overridden(definition)
        .flatMap((via) => uses(via).flatMap((site) => this.#tie(site, site, true, via))),
    ];
  }

  #namingInFile({ file, symbol }: Piece): Tie[] {
    const name = symbol ? bareName(symbol) : '';
    return this.codebase.linesOf(file).flatMap((text, at) => {
      const place = { path: file.path, line: at + 1 };
      return name && text.includes(name) && text.match(IDENTIFIER)?.includes(name)
        ? this.#tie(place, place, false)
        : [];
    });
  }

  #isCommon({ name }: Definition, most = MAX_MENTIONS): boolean {
    return this.codebase.filesMentioning(name).length > most;
  }

  #tie(end: Pick<Site, 'path' | 'line'>, { line }: { line: number }, isCall: boolean, via?: Definition): Tie[] {
    const piece = this.codebase.symbolAt(end);
    return piece ? [{ piece, line, isCall, via: via && this.codebase.symbolAt(via) }] : [];
  }

  /** One tie to each other piece: the first call, or else the first use. */
  #kept(from: Piece, ties: Tie[]): Tie[] {
    const seen = new Set([from]);
    return ties
      .sort((a, b) => Number(b.isCall) - Number(a.isCall) || a.line - b.line)
      .filter(({ piece }) => !seen.has(piece) && seen.add(piece) && this.accepts(piece));
  }
}
