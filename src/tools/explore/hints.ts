import type { Answer, Span } from '../../features/explore/answer.js';
import { counted, someOf } from '../../platform/wording.js';
import type { Hint } from '../../registry/define-tool.js';
import { fullPath } from './answer-text.js';

/** In lines. Fewer are mostly the rest of a comment. */
const MUCH_FOLDED = 20;
const MAX_QUERY_CHARS = 120;

/** How to read the rest of the best symbol, if much of it is folded. */
function unfoldHint(spans: Span[]): Hint | false {
  const [best] = spans;
  if (!best || best.of.kind === 'text') return false;
  const { startLine, endLine, name } = best.of;
  const shown = spans
    .filter((span) => fullPath(span) === fullPath(best) && span.endLine >= startLine && span.endLine <= endLine)
    .reduce((sum, span) => sum + span.endLine - span.startLine + 1, 0);
  const query = { file_path: fullPath(best), symbol_name: name };
  return endLine - startLine + 1 - shown >= MUCH_FOLDED && { text: 'Folded lines', tool: 'smart_unfold', query };
}

export function hints(
  answer: Answer,
  { question, path, data_sources }: { question: string; path?: string; data_sources?: string[] },
): Hint[] {
  const { evidence, flow, spans, trace, lookup, absentWords, undefinedNames } = answer;
  if (evidence === 'none') return [];
  if (lookup) {
    const query = { query: lookup.text.slice(0, MAX_QUERY_CHARS), paths: path ? [path] : undefined, data_sources };
    const next =
      lookup.moreUses + lookup.unreadFiles > 0 ? { text: 'All', tool: 'grep_search', query } : unfoldHint(spans);
    return next ? [next] : [];
  }
  const isWeak = evidence === 'weak';
  const query = { query: question.split('\n', 1)[0]!.slice(0, MAX_QUERY_CHARS), path };
  return [
    undefinedNames.length > 0 && `Not in the code: ${someOf(undefinedNames)}.`,
    evidence !== 'found' &&
      undefinedNames.length === 0 &&
      absentWords.length > 0 &&
      `The code never says: ${someOf(absentWords, 6)}.`,
    !!trace?.stale && `The trace is from another version: the code of ${counted(trace.stale, 'frame')} has moved.`,
    isWeak
      ? { text: 'Ask again with a name or a message, or list more places', tool: 'smart_search', query }
      : (flow.length === 0 || !!trace) && unfoldHint(spans),
  ].filter((hint) => hint !== false);
}
