// The analysis server's view. The corpus needs its `.dart_tool/package_config.json`.
import { askServer } from '../language-server.js';
import type { TruthMaker } from '../truth.js';

const dartTruth: TruthMaker = (folder) =>
  askServer(folder, {
    languageId: 'dart',
    command: ['dart', 'language-server'],
    files: /\.dart$/,
    call: /\b[A-Za-z_]\w*(?=(?:<[\w<>?, ]*>)?\()/g,
    isCallable: (before, after) => /^[\w.]+(?:<.*>)?\(/.test(after) || /\b(?:class|enum) $/.test(before),
  });

export default dartTruth;
