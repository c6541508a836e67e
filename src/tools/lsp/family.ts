import type { Tool } from '../../registry/define-tool.js';
import { lspCallHierarchy } from './call-hierarchy.js';
import { lspFindImplementations } from './find-implementations.js';
import { lspFindReferences } from './find-references.js';
import { lspGotoDefinition } from './goto-definition.js';
import { lspHover } from './hover.js';

export const lspTools: Tool[] = [
  lspGotoDefinition,
  lspFindReferences,
  lspCallHierarchy,
  lspHover,
  lspFindImplementations,
];
