import type { Tool } from '../../../registry/define-tool.js';
import { getArtifactQuerySchema } from './get-artifact-query-schema.js';
import { getRepositoryOntology } from './get-repository-ontology.js';
import { queryArtifactMetadata } from './query-artifact-metadata.js';

export const metadataTools: Tool[] = [getRepositoryOntology, getArtifactQuerySchema, queryArtifactMetadata];
