// What kind of query it is. These are the same for all candidates, and tell the scorer which features to trust.
import type { Query } from '../query.js';

export const QUERY_FEATURES = [
  'isName',
  'isReport',
  'isQuestion',
  'queryLength',
  'hasBody',
  'hasCode',
  'hasTrace',
  'titleHasName',
] as const;

export function queryFeatures({
  isName,
  isReport,
  isQuestion,
  words,
  frames,
  names,
}: Query): Record<(typeof QUERY_FEATURES)[number], number> {
  return {
    isName: Number(isName),
    isReport: Number(isReport),
    isQuestion: Number(isQuestion),
    queryLength: Math.log(1 + words.length) / 4,
    hasBody: Number(words.some(({ counts }) => counts.title === 0)),
    hasCode: Number(words.some(({ counts }) => counts.code > 0)),
    hasTrace: Number(frames.length > 0),
    titleHasName: Number(names.some(({ spelling, isInTitle }) => isInTitle && spelling === 'code')),
  };
}
