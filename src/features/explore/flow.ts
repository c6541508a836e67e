// The call path through the answer, from resolved calls alone.
import { isFunction, type Piece } from './codebase.js';
import type { Relevance } from './relevance.js';
import type { Tie, Ties } from './ties.js';
import { FLOW } from './weights.js';

export interface Link {
  piece: Piece;
  /** The line at which it calls the next one. Without it, the next one implements it. */
  callLine?: number;
}

/** How many callers and callees a path may take in. */
interface Reach {
  up: number;
  down: number;
}

type Move = Pick<Tie, 'piece'> & Partial<Tie>;

const isNew = ({ piece }: Move, path: Link[]): boolean => path.every((link) => link.piece !== piece);

function mostRelevant(moves: Move[], relevance: Relevance): [Move | undefined, number] {
  const of = (move?: Move): number => (move && relevance.get(move.piece)) ?? 0;
  const [move] = moves.toSorted((a, b) => of(b) - of(a));
  return [move, of(move)];
}

function withMove(path: Link[], { piece, line }: Move): Link[] {
  return [...path.slice(0, -1), { piece: path.at(-1)!.piece, callLine: line }, { piece }];
}

/** The functions that the end of a path calls and, if it was itself called, those that may run in its place. */
function movesDown(path: Link[], ties: Ties): Move[] {
  const { piece } = path.at(-1)!;
  const calls = ties.usedBy(piece).filter((tie) => tie.isCall && isFunction(tie.piece));
  const overrides = path.at(-2)?.callLine ? ties.implementationsOf(piece).map((each) => ({ piece: each })) : [];
  return [...calls, ...overrides].filter((move) => isNew(move, path));
}

function ascend(path: Link[], relevance: Relevance, ties: Ties, steps: number): Link[] {
  const callers = steps === 0 ? [] : ties.usersOf(path[0]!.piece).filter((tie) => tie.isCall && isNew(tie, path));
  const [caller, weight] = mostRelevant(callers, relevance);
  // Once the path has left the answer, nothing says which of two callers is meant.
  const few = relevance.has(path[0]!.piece) ? FLOW.fewCallers : 1;
  if (!caller || (weight < FLOW.favouredCaller && callers.length > few)) return path;
  const via = caller.via ? [{ piece: caller.via }] : [];
  return ascend([{ piece: caller.piece, callLine: caller.line }, ...via, ...path], relevance, ties, steps - 1);
}

function descend(path: Link[], relevance: Relevance, ties: Ties, steps: number): Link[] {
  const [move, weight] = mostRelevant(steps === 0 ? [] : movesDown(path, ties), relevance);
  return move && weight >= FLOW.favouredCallee ? descend(withMove(path, move), relevance, ties, steps - 1) : path;
}

/** Of the paths through the best few functions, the one that holds most of the answer. */
export function bestPath(targets: Piece[], relevance: Relevance, ties: Ties, { up, down }: Reach): Link[] {
  const worth = (path: Link[]): number =>
    path.reduce((sum, { piece }) => sum + (relevance.get(piece) ?? 0) ** FLOW.keenness, 0);
  const paths: Link[][] = [];
  for (const piece of targets.filter(isFunction).slice(0, 2 * FLOW.targets)) {
    const path = descend(ascend([{ piece }], relevance, ties, up), relevance, ties, down);
    if (path.length > 1 && paths.push(path) === FLOW.targets) break;
  }
  return paths.sort((a, b) => worth(b) - worth(a))[0] ?? [];
}

/** The shortest path from any of some functions to any of others. */
export function pathBetween(starts: Piece[], goals: Piece[], ties: Ties): Link[] | undefined {
  const queue: Link[][] = goals.some(isFunction) ? starts.map((piece) => [{ piece }]) : [];
  const seen = new Set(starts);
  for (let at = 0; at < Math.min(queue.length, FLOW.visits); at++) {
    for (const move of movesDown(queue[at]!, ties)) {
      const longer = withMove(queue[at]!, move);
      if (goals.includes(move.piece)) return longer;
      if (!seen.has(move.piece) && seen.add(move.piece)) queue.push(longer);
    }
  }
  return undefined;
}
