import type { CallContext } from '../../platform/call-context.js';
import type { Location } from '../../files/location.js';
import type { TextQuery } from '../../files/text-search/query.js';
import { type Search, searchText } from '../../files/text-search/search.js';
import { candidateFiles } from './candidate-files.js';
import { knowledgeOf } from './file-knowledge.js';

/** A text search that reads only the files which the index cannot rule out. */
export function searchWithIndex(location: Location, query: TextQuery, context: CallContext): Promise<Search> {
  return searchText(location, query, context, {
    narrow: (...asked) => candidateFiles(...asked, context),
    knowledgeOf: (listing) => knowledgeOf(listing, context),
  });
}
