import type { ServerKind } from './server-kind.js';

interface ServerStatus {
  health: 'ok' | 'warning' | 'error';
  quiescent: boolean;
  message?: string;
}

const options = { checkOnSave: false, cachePriming: { enable: false }, diagnostics: { enable: false } };

export const rustAnalyzer: ServerKind = {
  name: 'rust-analyzer',
  key: 'RUST',
  languageIds: { '.rs': 'rust' },
  command: ['rust-analyzer'],
  install: 'rustup component add rust-analyzer rust-src',
  projectMarkers: ['Cargo.toml', 'rust-project.json'],
  manifests: /^(Cargo\.toml|rust-project\.json|build\.rs)$/,
  learnsOfChanges: 'opening',
  prepare: async (site) => ({
    variables: { CARGO_TARGET_DIR: await site.scratchFolder() },
    initializationOptions: options,
    settings: { 'rust-analyzer': options },
  }),
  followLoading(connection, loading) {
    loading.begin();
    connection.onNotification('experimental/serverStatus', ({ health, quiescent, message }: ServerStatus) => {
      loading.problem = health === 'ok' ? undefined : message;
      if (quiescent) loading.end();
      else loading.begin();
    });
  },
};
