// A file's search terms as OpenSearch indexes them. They are the keys of the local index, so words are split and
// stemmed in one place.
import { ByteReader } from '../syntax/terms/bytes.js';
import type { FilePostings } from '../syntax/terms/file-postings.js';
import { codeCount, commentCount, IN_NAME, PATH_UNIT } from '../syntax/terms/marks.js';

export type TermField = 'terms' | 'nameTerms' | 'pathTerms';

export const tokenOfTerm = (key: number): string => (key | 0).toString(32);

/** `terms` has every key, with its count. The others have those of symbols' names and of the path. */
export function termFields({ keys, ends, bytes }: FilePostings): Record<TermField, string> {
  const fields = { terms: '', nameTerms: '', pathTerms: '' };
  const reader = new ByteReader(bytes);
  keys.forEach((key, at) => {
    let [count, isInName, isInPath] = [0, false, false];
    for (let unit = 0; reader.at < ends[at]!;) {
      unit += reader.varint() >>> 1;
      const mark = reader.byte();
      count += codeCount(mark) + commentCount(mark);
      if (unit === PATH_UNIT) isInPath = true;
      else if (mark & IN_NAME) isInName = true;
    }
    const token = tokenOfTerm(key);
    fields.terms += count > 1 ? `${token}|${count} ` : `${token} `;
    if (isInName) fields.nameTerms += `${token} `;
    if (isInPath) fields.pathTerms += `${token} `;
  });
  return fields;
}
