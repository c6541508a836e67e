// Intelephense's view.
import { askServer } from '../language-server.js';
import type { TruthMaker } from '../truth.js';

const phpTruth: TruthMaker = (folder) =>
  askServer(folder, {
    languageId: 'php',
    command: ['intelephense', '--stdio'],
    files: /\.php$/,
    call: /(?<![$\w])[A-Za-z_]\w*(?=\()/g,
    isCallable: (before, after) => /\b(?:function|class|method)\b/.test(before + after),
    ready: 'indexingEnded',
  });

export default phpTruth;
