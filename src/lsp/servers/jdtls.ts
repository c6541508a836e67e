import { rangeAt } from '../navigator.js';
import type { ServerKind } from './server-kind.js';

interface LanguageStatus {
  type: string;
  message: string;
}

export const jdtls: ServerKind = {
  name: 'jdtls',
  key: 'JAVA',
  languageIds: { '.java': 'java' },
  command: ['jdtls'],
  install: 'brew install jdtls, or conda install -c conda-forge jdtls (it needs Java 21)',
  projectMarkers: ['pom.xml', 'settings.gradle', 'settings.gradle.kts', 'build.gradle', 'build.gradle.kts'],
  manifests: /^(pom\.xml|(settings|build)\.gradle(\.kts)?)$/,
  learnsOfChanges: 'opening-known-files',
  prepare: async (site) => ({
    args: ['-data', await site.scratchFolder(), '--jvm-arg=-Djava.import.generatesMetadataFilesAtProjectRoot=false'],
    initializationOptions: { settings: { java: { autobuild: { enabled: false } } } },
  }),
  // Its names hold the signature, and it selects a caller's call instead of its name.
  mendItem({ name: signature, range, selectionRange }, lines) {
    const name = signature.replace(/[(<].*/, '');
    for (let line = range.start.line; line <= range.end.line; line++) {
      const text = lines[line] ?? '';
      const column = /^\s*[/*]/.test(text) ? -1 : text.indexOf(` ${name}(`);
      if (column >= 0) return { name, selectionRange: rangeAt(line, column + 1, name.length) };
    }
    return { name, selectionRange };
  },
  followLoading(connection, loading) {
    loading.begin();
    connection.onNotification('language/status', ({ type, message }: LanguageStatus) => {
      if (type === 'Error') loading.problem = message;
      if (type === 'ServiceReady') loading.end();
    });
  },
};
