import type { Graph } from '../graph/graph.js';
import type { Site } from '../graph/model/source-file.js';
import type { CallContext } from '../platform/call-context.js';
import { type GapFindings, type GapQuery, warnOfGaps } from '../snapshot/gap-search.js';

/** `warnOfGaps` for an answer from the graph, which does account for some lines of a partly parsed file. */
export function warnOfUnseenUses(graph: Graph, query: GapQuery, context: CallContext): Promise<GapFindings> {
  // The part that was not parsed may hold the import that an unresolved use lacks.
  const isSettled = (site: Site): boolean => !query.isNone || graph.usages.resolve(site).status === 'resolved';
  const isKnown = (path: string, line: number, name: string): boolean => {
    const file = graph.project.file(path);
    return (
      query.isKnown?.(path, line, name) === true ||
      file?.definitionsNamed(name).some((each) => each.line === line) === true ||
      file?.sitesNamed(name).some((site) => site.line === line && isSettled(site)) === true
    );
  };
  return warnOfGaps(graph.index, { ...query, isKnown }, context);
}
