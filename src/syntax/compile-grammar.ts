/** Compiles the grammars that ship with the product. */
import { readFile } from 'node:fs/promises';
import type { Piscina } from 'piscina';
import { bundledFile } from '../platform/package-info.js';
import type { GrammarFile } from './language.js';

/**
 * Some lexers are one huge function. V8 would optimise it after a few tokens, for little gain. That takes from half a
 * second to over ten on Node.js 20, and up to 3 GB on 24.
 */
export class GrammarCompiler {
  /** It stays for as long as this thread does, since its modules would be optimised once it had gone. */
  #helper?: Promise<Piscina>;

  constructor(private readonly folder: string) {}

  async compile({ name, hasHugeLexer }: GrammarFile): Promise<WebAssembly.Module> {
    const bytes = await readFile(`${this.folder}/${name}.wasm`);
    if (!hasHugeLexer) return WebAssembly.compile(bytes);
    this.#helper ??= import('piscina').then(
      ({ Piscina }) =>
        new Piscina({
          filename: bundledFile('unoptimised.worker.js'),
          minThreads: 1,
          maxThreads: 1,
          atomics: 'disabled',
        }),
    );
    return (await this.#helper).run(bytes);
  }
}
