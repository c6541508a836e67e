// The places that each end of a flow may mean.
import type { SymbolRef } from '../../graph/edge.js';
import type { Graph } from '../../graph/graph.js';
import type { KeyPlace } from '../../graph/keys/keys.js';
import { isFiller } from '../../search/weights.js';
import { isCallable } from '../../syntax/facts.js';
import { stemsOf } from '../../syntax/terms/words.js';
import type { Inquiry } from './inquiry.js';
import { likeliest } from './likeliest.js';
import { definitionsOf } from './lookup.js';
import { queryOf } from './question.js';
import { routesNamed } from './routes.js';

const MAX_PLACES = 12;
const MAX_KEY_FILES = 20;
/** How well a listener, and any other function, does as a start in plain words, against 1 for a route. */
export const START = { listener: 0.6, other: 0.3 };

/** One end of a flow, as the question words it. */
export interface End {
  /** The places that it may mean, each from 0 to 1. */
  places: Map<SymbolRef, number>;
  /** Whether it is a name or a route of the code, so that nothing else will do. */
  isExact: boolean;
  /** The share of its words that a name has. */
  shareIn(name: string): number;
}

export async function endOf(text: string, graph: Graph, inquiry: Inquiry): Promise<End> {
  const query = queryOf(text);
  const stems = query.words.filter(({ worth }) => !isFiller(worth)).map(({ stem }) => stem);
  const shareIn = (name: string): number => {
    const own = stemsOf(name);
    return stems.filter((stem) => own.includes(stem)).length / (stems.length || 1);
  };
  const routes = await routesNamed(text.replaceAll('`', ''), inquiry);
  if (routes.length > 0)
    return { places: new Map(routes.map((route) => [route.handler(), 1])), isExact: true, shareIn };

  const names = query.names.filter(({ spelling }) => spelling === 'code');
  const spelled = names.findLast(({ name }) => !names.some(({ qualifier }) => qualifier === name));
  const written = spelled && [spelled.qualifier, spelled.name].filter(Boolean).join('.');
  const defined = written ? definitionsOf(written, inquiry) : [];
  // A flow that ends at an interface has not told what runs.
  const bodies = defined.filter(({ symbol }) => symbol!.form !== 'signature');
  const named = bodies.length > 0 ? bodies : defined;
  // The ranking knows this repository alone.
  const abroad =
    written && named.length === 0
      ? graph.definitions(written).filter(({ file }) => file.tree !== graph.index.home)
      : [];
  if (abroad.length > 0) return { places: new Map(abroad.map((symbol) => [symbol, 1])), isExact: true, shareIn };
  const ranked =
    named.length > 0 ? named.map((piece) => ({ piece, chance: 1 })) : likeliest([await inquiry.search(query)], inquiry);
  const best = ranked.filter(({ piece }) => piece.symbol).slice(0, MAX_PLACES);
  const most = Math.max(...best.map(({ chance }) => chance));
  const places = new Map(
    best.map(({ piece, chance }) => [graph.symbols.at(piece.file.path, piece.symbolIndex), Math.sqrt(chance / most)]),
  );
  return { places, isExact: named.length > 0, shareIn };
}

export interface Start {
  symbol: SymbolRef;
  /** From 0 to 1. */
  fit: number;
  /** The key that it listens for, if the question names that. */
  key?: KeyPlace;
}

/** What a thing in plain words leads to mostly begins at a route, or at a listener, that is named for it. */
export async function startsOf({ places, isExact, shareIn }: End, graph: Graph, inquiry: Inquiry): Promise<Start[]> {
  const own = [...places].map(([symbol, fit]) => ({ symbol, fit }));
  if (isExact) return own;
  const routes = (await graph.keys.routes.all(inquiry.pace))
    .map((route) => ({ route, fit: route.isTest ? 0 : shareIn(route.pattern) ** 3 }))
    .filter(({ fit }) => fit > 0.2)
    .sort((a, b) => b.fit - a.fit)
    .slice(0, MAX_PLACES);
  const keys = (routes[0]?.fit === 1 ? [] : inquiry.found.files)
    .filter(({ role }) => role === 'source')
    .slice(0, MAX_KEY_FILES)
    .flatMap(({ file }) => graph.keys.inFile(file.path))
    .filter(({ fact, name }) => fact.side === 'provides' && /event|literal/.test(fact.kind) && shareIn(name) === 1);
  const functions = own.filter(({ symbol }) => isCallable(graph.symbols.factsOf(symbol)?.kind ?? 'class'));
  return [
    ...functions.map(({ symbol, fit }) => ({ symbol, fit: fit * START.other })),
    ...keys.slice(0, MAX_PLACES).map((key) => ({ symbol: graph.keys.symbolOf(key), fit: START.listener, key })),
    ...routes.map(({ route, fit }) => ({ symbol: route.handler(), fit })),
  ];
}
