// What a call may mean when the resolver cannot tell, going by its name.
import { parentPath } from '../files/paths.js';
import { roleOfPath } from '../files/roles.js';
import { remembered } from '../platform/collections.js';
import { splitWords } from '../syntax/terms/words.js';
import { Field, Flag, Kind, Op, Use } from '../syntax/uses/facts.js';
import type { Doubt } from './edge.js';
import { type Definition, nameIn, type Site, type SourceFile } from './model/source-file.js';
import { optionsOf } from './model/values.js';
import { distinct } from './resolve/choose.js';
import type { Evaluator } from './resolve/evaluator.js';
import { takesCount } from './resolve/fit.js';
import { subjectOf } from './resolve/sites.js';
import { holderOf } from './resolve/types.js';

/** A name with more definitions than this says little about which one is meant. */
export const FEW_NAMESAKES = 2;

export function doubtOf(site: Site): Doubt {
  return site.file.op(subjectOf(site)) === Op.Member ? 'unknown receiver' : 'unresolved import';
}

export class Guesses {
  readonly #namesakes = new Map<string, Definition[]>();
  readonly #isTest = new Map<SourceFile, boolean>();

  constructor(private readonly evaluator: Evaluator) {}

  /** The definitions that an unresolved site likely means. */
  at(site: Site): Definition[] {
    return this.#namesakesOf(site).filter((each) => this.mayName(site, each));
  }

  mayName(site: Site, definition: Definition): boolean {
    return this.couldCall(site, definition) && this.isLikely(site, definition);
  }

  couldCall(site: Site, definition: Definition): boolean {
    const { file } = site;
    if (!this.#isInReach(site, definition) || (file.rules.fieldsApart && definition.isPlainData)) return false;
    const needsReceiver = definition.isMember || definition.has(Flag.Extension);
    const hasReceiver = doubtOf(site) === 'unknown receiver';
    // Where members are in scope by their bare names, a closure may have a receiver that is not written.
    if (hasReceiver ? !needsReceiver : needsReceiver && file.rules.memberScope !== 'methods') return false;
    // An operator is mostly the language's own, so only a file that knows the type may mean the project's.
    if (site.use === Use.Implied && !this.#isTied(site, definition)) return false;
    const isChecked =
      site.use === Use.Call &&
      definition.kind === Kind.Function &&
      (file.rules.overloads ?? file.rules.closedLibraries);
    const receivers = Number(definition.has(Flag.Extension));
    return !isChecked || takesCount(definition, receivers + file.list(file.b(site.expr)).length);
  }

  /** A rare name speaks for itself. A common one, or a test's stub, needs a tie between the file and the definition. */
  isLikely(site: Site, definition: Definition): boolean {
    const { file } = site;
    if (this.#isTied(site, definition)) return true;
    if (file.tree !== definition.file.tree) return false;
    if (this.isTestFile(definition.file) || this.#isLibraryName(site)) return false;
    return parentPath(file.path) === parentPath(definition.path) || this.#isRare(site);
  }

  /**
   * Whether a call on an object that the graph cannot see into may be passed on to a function by its name, as a
   * plugin manager, a proxy or a module in a variable does. One plain word, such as `get`, is too likely the object's own.
   */
  mayForward(site: Site, definition: Definition): boolean {
    const { file, name } = site;
    if (!file.rules.forwardsCalls || definition.kind !== Kind.Function || definition.has(Flag.Private)) return false;
    const isTelling = splitWords(name).length > 1 && !this.#isLibraryName(site) && this.#isRare(site);
    return isTelling && this.#isInReach(site, definition) && this.hasOpaqueReceiver(site);
  }

  /** True of `manager.hook.run`, and false of `os.path.join` and of a member of a described library type. */
  hasOpaqueReceiver(site: Site): boolean {
    const { file } = site;
    const subject = subjectOf(site);
    if (file.op(subject) !== Op.Member) return false;
    const kinds = optionsOf(this.evaluator.value(file, file.b(subject))).map(({ kind }) => kind);
    let root = file.b(subject);
    while (file.op(root) === Op.Member) root = file.b(root);
    const isPath = [Op.Name, Op.TypeName, Op.Module].includes(file.op(root));
    if (isPath && this.evaluator.evaluate(file, root).kind === 'external') return false;
    return kinds.includes('external') || kinds.includes('unknown');
  }

  isTestFile(file: SourceFile): boolean {
    return remembered(this.#isTest, file, () => roleOfPath(file.path) === 'test');
  }

  #isTied({ file }: Site, definition: Definition): boolean {
    const [extended] = definition.has(Flag.Extension) ? definition.list(Field.Parameters) : [];
    const type = extended ? nameIn(definition.file, extended) : holderOf(this.evaluator, definition)?.name;
    return file === definition.file || (!!type && file.mentions(type));
  }

  #isInReach({ file, name }: Site, definition: Definition): boolean {
    if (name !== definition.name || definition.has(Flag.Local)) return false;
    return this.isTestFile(file) || !this.isTestFile(definition.file);
  }

  #isLibraryName({ file, name }: Site): boolean {
    return this.evaluator.project.library(file.rules).mentions(name);
  }

  #isRare(site: Site): boolean {
    let near = 0;
    return !this.#namesakesOf(site).some(({ file }) => file.tree === site.file.tree && ++near > FEW_NAMESAKES);
  }

  #namesakesOf({ name, file: { rules } }: Site): Definition[] {
    return remembered(this.#namesakes, `${rules.languages[0]} ${name}`, () => {
      const files = this.evaluator.project.filesDefining(name, rules);
      return files.flatMap((file) => distinct(file.definitionsNamed(name).filter(({ kind }) => kind !== Kind.Alias)));
    });
  }
}
