// A call path as the reply states it.
import { Flag } from '../../syntax/uses/facts.js';
import { lineWindow } from '../../files/numbered-source.js';
import type { Step } from './answer.js';
import type { Piece } from './codebase.js';
import type { Findings } from './findings.js';
import type { Link } from './flow.js';
import type { Ties } from './ties.js';

const CALL_WIDTH = 110;
/** What the arrows, numbers and labels of a step take in the text. */
const OVERHEAD = { step: 12, call: 12, dispatch: 30 };

export function stepsSize(steps: Step[]): number {
  return steps.reduce(
    (sum, { name, path, route = '', call, dispatch }) =>
      sum +
      (name.length + path.length + route.length + OVERHEAD.step) +
      (call ? name.length + call.text.length + OVERHEAD.call : 0) +
      (dispatch ? dispatch.types.slice(0, 3).join(', ').length + OVERHEAD.dispatch : 0),
    0,
  );
}

/** If room is short, the outermost steps go. */
export function stepsOf({ path, ties, trace }: Findings, room: number): Step[] {
  const steps = path.map(({ piece, callLine }, at): Step => {
    const text = callLine && ties.codebase.linesOf(piece.file)[callLine - 1]?.trim();
    return {
      name: piece.name,
      path: piece.file.path,
      line: piece.symbol?.nameLine ?? callLine ?? piece.startLine,
      route: at === 0 ? ties.routeOf(piece) : undefined,
      call: text ? { line: callLine, text: lineWindow(text, { width: CALL_WIDTH, path: piece.file.path }) } : undefined,
      dispatch: !trace && isOpenCall(path, at) ? dispatchOf(piece, ties) : undefined,
    };
  });
  while (steps.length > 0 && stepsSize(steps) > room) steps.shift();
  return steps.length > 1 ? steps : [];
}

/** Whether a step is called, and the path does not go on into its own body. */
function isOpenCall(path: Link[], at: number): boolean {
  return path[at - 1]?.callLine !== undefined && path[at]!.callLine === undefined;
}

function dispatchOf(piece: Piece, ties: Ties): Step['dispatch'] {
  const types = ties.implementationsOf(piece).map(({ name }) => name.split('.').at(-2) ?? name);
  const isInterface = ties.codebase.isAbstract(piece) || ties.codebase.definitionOf(piece)?.parent.has(Flag.Interface);
  return types.length > 0 ? { kind: isInterface ? 'interface' : 'overrides', types } : undefined;
}
