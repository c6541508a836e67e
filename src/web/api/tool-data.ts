// The data of the tools that the page lays out, taken from their definitions so that the two cannot drift apart.
import type { RepositoryMap } from '../../features/map/repository-map.js';
import type { explore } from '../../tools/explore/explore.js';
import type { smartCallees } from '../../tools/graph/smart-callees.js';
import type { smartCallers } from '../../tools/graph/smart-callers.js';
import type { smartRelatedFiles } from '../../tools/graph/smart-related-files.js';
import type { Report as HistoryReport } from '../../tools/history/report.js';
import type { Report as ImpactReport } from '../../tools/impact/report.js';
import type { smartIndex } from '../../tools/indexing/smart-index.js';
import type { localGetFileContent } from '../../tools/local/local-get-file-content.js';
import type { localSearchCode } from '../../tools/local/local-search-code.js';
import type { smartSearch } from '../../tools/search/smart-search.js';
import type { smartOutline } from '../../tools/structure/smart-outline.js';
import type { smartUnfold } from '../../tools/structure/smart-unfold.js';
import type { queryArtifactMetadata } from '../../tools/tool-api/metadata/query-artifact-metadata.js';
import type { grepSearch } from '../../tools/tool-api/search/grep-search.js';

type DataOf<Tool extends { render(...args: never[]): unknown }> = Parameters<Tool['render']>[0];

export interface ToolData {
  explore: DataOf<typeof explore>;
  smart_search: DataOf<typeof smartSearch>;
  localSearchCode: DataOf<typeof localSearchCode>;
  grep_search: DataOf<typeof grepSearch>;
  smart_unfold: DataOf<typeof smartUnfold>;
  localGetFileContent: DataOf<typeof localGetFileContent>;
  smart_callers: DataOf<typeof smartCallers>;
  smart_callees: DataOf<typeof smartCallees>;
  smart_index: DataOf<typeof smartIndex>;
  smart_outline: DataOf<typeof smartOutline>;
  smart_related_files: DataOf<typeof smartRelatedFiles>;
  query_artifact_metadata: DataOf<typeof queryArtifactMetadata>;
  history: HistoryReport;
  impact: ImpactReport;
  get_repository_ontology: RepositoryMap;
}
