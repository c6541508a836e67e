// A few lines of history, for another tool's answer to a "why" or "when" question.
import type { Location } from '../../files/location.js';
import { ToolError } from '../../platform/errors.js';
import type { ToolContext } from '../../registry/define-tool.js';
import { topOf } from '../../sources/data-sources.js';
import { locate } from '../../sources/locate.js';
import { isRemoteTarget } from '../../sources/remote/spec.js';
import { nameParts } from '../../syntax/lookup.js';
import type { Report } from './report.js';

/** Not "when is it called?", which is about today's code. */
const ABOUT_THE_PAST =
  /^\W*(?:why|(?:when|who|how|what|which \w+) (?:was|were|did)|who \w+ed|who wrote|since when)\b|\b(?:history of|used to be|which commit|what changed)\b/i;
const PAGE = { offset: 0, commits: 25, hunks: 25 };

export interface Place {
  /** From the root. */
  path: string;
  /** `Class.method`; absent for lines that are no symbol. */
  name?: string;
  startLine: number;
  endLine: number;
}

export const asksAboutHistory = (question: string): boolean => ABOUT_THE_PAST.test(question.split('\n', 1)[0]!);

/**
 * The commits of the place that answers a question, those first whose message or hunk has its words. Undefined if
 * there is no history to be had here. `historyText` renders it in about 800 characters.
 */
export async function briefHistory(
  question: string,
  within: Location,
  { path, name, startLine, endLine }: Place,
  context: ToolContext,
): Promise<Report | undefined> {
  if (isRemoteTarget(within.root.name)) return undefined;
  const [{ historyOf }, { briefReport, placeText }] = await Promise.all([
    import('../../features/history/history.js'),
    import('./report.js'),
  ]);
  const lines = { startLine, endLine, name: name && nameParts(name).at(-1) };
  try {
    const location = await locate(path, context, topOf(within.root));
    const found = await historyOf(location, { lines, about: question }, PAGE, context);
    const title = `History of ${name ?? placeText(path, lines)}`;
    return found.total > 0 ? briefReport(found, { title, topic: question, offset: 0 }) : undefined;
  } catch (error) {
    // The code is an answer by itself.
    if (error instanceof ToolError && !context.signal.aborted) return undefined;
    throw error;
  }
}
