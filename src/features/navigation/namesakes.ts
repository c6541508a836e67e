import { extname, join } from 'node:path';
import type { Snapshot } from '../../model/snapshot.js';
import { filesMentioning } from '../../lsp/mentions.js';
import { type Finding, keyOf, type Place, rangeAt, type Target } from '../../lsp/navigator.js';
import type { SourceLines } from '../../lsp/source-lines.js';
import type { CallContext } from '../../platform/call-context.js';
import type { SymbolFacts } from '../../syntax/facts.js';
import { type Location, pathWithin } from '../../files/location.js';
import { spotsOn } from '../../lsp/occurrences.js';

const SAME_NAME = 'same name';
const MAX_FILES_READ = 500;

/** What the outline and a text search can say of a name that nothing resolves. All of it is marked as a guess. */
export class Namesakes {
  constructor(
    private readonly file: Location,
    private readonly index: Snapshot,
    private readonly lines: SourceLines,
    private readonly context: CallContext,
  ) {}

  /** The outline's symbol whose name is at a place. */
  symbolAt({ path, range: { start } }: Place): SymbolFacts | undefined {
    return this.#symbolsIn(pathWithin(this.file.root.path, path) ?? '').find(
      ({ nameLine, nameColumn, name }) =>
        nameLine === start.line + 1 && nameColumn <= start.character && start.character < nameColumn + name.length,
    );
  }

  /** The target itself if it is a definition; else every definition of its name in its language. */
  definitions(target: Target): Finding[] {
    const { name, path, range } = target;
    if (this.symbolAt(target)) return [{ path, range }];
    const language = this.index.file(this.file.relativePath)?.language;
    const files = this.index.filesDefining(name).filter((file) => file.language === language);
    return files.flatMap((file) =>
      this.#symbolsIn(file.path)
        .filter((symbol) => symbol.name === name && symbol.kind !== 'impl')
        .map(({ nameLine, nameColumn }) => ({
          path: join(this.file.root.path, file.path),
          range: rangeAt(nameLine - 1, nameColumn, name.length),
          guess: SAME_NAME,
        })),
    );
  }

  /** The whole word, in the target's file alone or in all of its language. */
  async references(target: Target, within: 'file' | 'project'): Promise<Finding[]> {
    const others = within === 'file' ? [] : await this.#filesHolding(target.name);
    if (others.length > MAX_FILES_READ) {
      this.context.warn(`Cut short: "${target.name}" is in ${others.length} files, and ${MAX_FILES_READ} were read.`);
    }
    return [...new Set([target.path, ...others.slice(0, MAX_FILES_READ)])].flatMap((path) => {
      const lines = this.lines.of(path);
      return lines
        .flatMap((_, line) => spotsOn(lines, line, target.name))
        .map(({ line, character }) => {
          const place = { path, range: rangeAt(line, character, target.name.length) };
          const guess = keyOf(place) === keyOf(target) ? undefined : SAME_NAME;
          return { ...place, isDefinition: this.symbolAt(place) !== undefined, guess };
        });
    });
  }

  #filesHolding(name: string): Promise<string[]> {
    const language = this.index.file(this.file.relativePath)?.language;
    const sameLanguage = this.index.files().filter((file) => language && file.language === language);
    const extensions = new Set([this.file.relativePath, ...sameLanguage.map(({ path }) => path)].map(extname));
    return filesMentioning(name, [...extensions], this.file.root, '', this.context);
  }

  #symbolsIn(path: string): SymbolFacts[] {
    const file = this.index.file(path);
    return (file && this.index.facts(file)?.symbols) ?? [];
  }
}
