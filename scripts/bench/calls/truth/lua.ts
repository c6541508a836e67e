// The view of lua-language-server.
import { askServer } from '../language-server.js';
import type { TruthMaker } from '../truth.js';

const luaTruth: TruthMaker = (folder) =>
  askServer(folder, {
    languageId: 'lua',
    command: ['lua-language-server'],
    files: /\.lua$/,
    call: /\b(?!require\b)[A-Za-z_]\w*(?=\()/g,
    isCallable: (before, after) => /\bfunction [\w.:]*$/.test(before) || /^[\w.]+ *= *function\b/.test(after),
  });

export default luaTruth;
