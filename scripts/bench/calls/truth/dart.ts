// The analysis server's view. The corpus needs its `.dart_tool/package_config.json`.
import { askServer } from '../language-server.js';
import type { TruthMaker } from '../truth.js';

const dartTruth: TruthMaker = (folder) =>
  askServer(folder, {
    languageId: 'dart',
    command: ['dart', 'language-server'],
    files: /\.dart$/,

    // A constructor's declaration reads like a call of its class, and stands at the indentation of a member.
    call: /\b(?!(?<=^ {2}(?:const |factory )?)_?[A-Z])[A-Za-z_]\w*(?=(?:<[\w<>?, ]*>)?\()/gm,
    isCallable: (before, after) => /^[\w.]+(?:<.*>)?\(/.test(after) || /\b(?:class|enum) $/.test(before),
  });

export default dartTruth;
