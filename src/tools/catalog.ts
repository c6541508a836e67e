import type { Tool } from '../registry/define-tool.js';
import { exploreTools } from './explore/family.js';
import { githubTools } from './github/family.js';
import { graphTools, unusedTools } from './graph/family.js';
import { historyTools } from './history/family.js';
import { impactTools } from './impact/family.js';
import { indexingTools } from './indexing/family.js';
import { localTools } from './local/family.js';
import { lspTools } from './lsp/family.js';
import { packageTools } from './packages/family.js';
import { patternTools } from './pattern/family.js';
import { searchTools } from './search/family.js';
import { structureTools } from './structure/family.js';
import { toolApiTools } from './tool-api/family.js';

const research = [...githubTools, ...packageTools, ...localTools, ...lspTools].map((tool): Tool => ({
  ...tool,
  ignoresUnknownFields: true,
}));
const smart = [...searchTools, ...structureTools, ...graphTools, ...indexingTools];

export const allTools: Tool[] = [
  ...research,
  ...smart,
  ...toolApiTools,
  ...exploreTools,
  ...impactTools,
  ...historyTools,
  ...patternTools,
  ...unusedTools,
];

const CORE_NAMES = [
  'explore',
  'impact',
  'history',
  'smart_search',
  'smart_outline',
  'smart_unfold',
  'smart_callers',
  'smart_callees',
  'grep_search',
  'read_file',
];

export function findTool(name: string): Tool | undefined {
  return allTools.find((tool) => tool.name === name);
}

export const toolsets = {
  core: CORE_NAMES.flatMap((name) => findTool(name) ?? []),
  research,
  smart,
  'tool-api': toolApiTools,
  all: allTools,
} satisfies Record<string, Tool[]>;
