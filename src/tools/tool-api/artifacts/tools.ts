import type { Tool } from '../../../registry/define-tool.js';
import { fetchArtifacts } from './fetch-artifacts.js';
import { getArtifactRelationships } from './get-artifact-relationships.js';
import { getFileTree } from './get-file-tree.js';
import { readFile } from './read-file.js';

export const artifactTools: Tool[] = [getFileTree, readFile, fetchArtifacts, getArtifactRelationships];
