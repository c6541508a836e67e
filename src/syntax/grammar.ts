/** The tree-sitter runtime and its grammars. */
import type * as TreeSitter from 'web-tree-sitter';
import { messageOf, ToolError } from '../platform/errors.js';
import { TreeCopier } from './copy-tree.js';

const PARSE_TIME_LIMIT_MS = 10_000;
/** In pages of 64 KiB, as web-tree-sitter's own build asks for them. */
const MEMORY_PAGES = { initial: 512, maximum: 32_768 };

interface Runtime {
  library: typeof TreeSitter;
  memory: WebAssembly.Memory;
}

// web-tree-sitter keeps one instance per thread, so the memory that it was given is kept the same way.
let runtime: Promise<Runtime> | undefined;

/** V8 reserves about 10 GB of addresses around it, though it uses few of them. */
export function parserMemory(): WebAssembly.Memory {
  try {
    return new WebAssembly.Memory(MEMORY_PAGES);
  } catch (error) {
    throw new ToolError(
      'unavailable',
      `The parser could not get its memory (${messageOf(error)}). Lift any limit on virtual memory ("ulimit -v"), or set ` +
        'NODE_OPTIONS=--disable-wasm-trap-handler, and restart the server. Text search and reading still work.',
    );
  }
}

async function startRuntime(): Promise<Runtime> {
  const library = await import('web-tree-sitter');
  const memory = parserMemory();
  await library.Parser.init({ wasmMemory: memory });
  return { library, memory };
}

export class Grammar {
  readonly copier: TreeCopier;
  readonly #parser: TreeSitter.Parser;

  private constructor(
    private readonly runtime: Runtime,
    readonly language: TreeSitter.Language,
  ) {
    this.copier = new TreeCopier(runtime.memory, language);
    this.#parser = new runtime.library.Parser().setLanguage(language);
  }

  static async load(module: WebAssembly.Module): Promise<Grammar> {
    const started = await (runtime ??= startRuntime());
    return new Grammar(started, started.library.Language.loadSync(module));
  }

  /** Undefined if it takes too long. The caller deletes the tree. */
  parse(text: string): TreeSitter.Tree | undefined {
    const deadline = performance.now() + PARSE_TIME_LIMIT_MS;
    const tree = this.#parser.parse(text, null, { progressCallback: () => performance.now() > deadline });
    if (!tree) this.#parser.reset();
    return tree ?? undefined;
  }

  query(source: string): TreeSitter.Query {
    return new this.runtime.library.Query(this.language, source);
  }
}
