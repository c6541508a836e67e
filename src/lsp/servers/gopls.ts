import { onProgress } from './progress.js';
import type { ServerKind } from './server-kind.js';

export const gopls: ServerKind = {
  name: 'gopls',
  key: 'GO',
  languageIds: { '.go': 'go' },
  command: ['gopls'],
  install: 'go install golang.org/x/tools/gopls@latest',
  projectMarkers: ['go.work', 'go.mod'],
  manifests: /^go\.(mod|work)$/,
  learnsOfChanges: 'events',
  prepare: () => ({ settings: { gopls: { diagnosticsTrigger: 'Save' } } }),
  // Its first progress is "Setting up workspace". A later one may stand for an error, and never end.
  followLoading(connection, loading) {
    loading.begin();
    onProgress(connection, (kind) => kind === 'end' && loading.end());
  },
};
