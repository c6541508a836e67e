/** Starts ast-grep on this thread, with our grammars. */
import { readFile } from 'node:fs/promises';
import * as astGrep from '@ast-grep/wasm/wasm_bg.js';
import { Language } from 'web-tree-sitter';
import type { ParsedEntry } from '../../languages/entry.js';
import { remembered } from '../../platform/collections.js';
import { bundledFile } from '../../platform/package-info.js';
import { GrammarCompiler } from '../../syntax/compile-grammar.js';

/** What a grammar is shown in place of a metavariable's `$`, which few languages allow in a name. */
export const signOf = ({ metavariableSign = 'µ' }: ParsedEntry): string => metavariableSign;

const compiler = new GrammarCompiler(bundledFile('grammars'));
const loaded = new Map<string, Promise<void>>();
let started: Promise<void> | undefined;

async function start(): Promise<void> {
  const module = await WebAssembly.compile(await readFile(bundledFile('grammars/ast-grep.wasm')));
  const { exports } = await WebAssembly.instantiate(module, { './wasm_bg.js': astGrep });
  astGrep.__wbg_set_wasm(exports);
  (exports.__wbindgen_start as () => void)();
  await astGrep.initializeTreeSitter();
}

/** The engine then knows the grammar by its name. */
export function loadGrammar(language: ParsedEntry): Promise<void> {
  const { grammar } = language;
  return remembered(loaded, grammar.name, async () => {
    const [module] = await Promise.all([compiler.compile(grammar), (started ??= start())]);
    // The engine takes only a path, and would compile a huge lexer in the way that `GrammarCompiler` avoids.
    Language.load = async () => Language.loadSync(module);
    await astGrep.registerDynamicLanguage({
      [grammar.name]: { libraryPath: grammar.name, expandoChar: signOf(language) },
    });
  });
}

/** Reads a text's tree, and frees it. */
export function withTree<Result>(grammar: string, text: string, read: (root: astGrep.SgRoot) => Result): Result {
  const root = astGrep.parse(grammar, text);
  try {
    return read(root);
  } finally {
    root.getInnerTree().delete();
    root.free();
  }
}
