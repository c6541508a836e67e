// The view of ZLS.
import { askServer } from '../language-server.js';
import type { TruthMaker } from '../truth.js';

const zigTruth: TruthMaker = (folder) =>
  askServer(folder, {
    languageId: 'zig',
    command: ['zls'],
    files: /\.zig$/,
    call: /(?<![@\w])[A-Za-z_]\w*(?=\()/g,
    isCallable: (before) => /\bfn $/.test(before),
  });

export default zigTruth;
