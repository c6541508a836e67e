import { remembered } from '../../platform/collections.js';
import { Field, Flag, Kind, Op } from '../../syntax/uses/facts.js';
import { MACRO_MARK, MODULE_MARK } from './uses/paths.js';
import type { Project } from '../../graph/model/project.js';
import type { LanguageRules, ModuleSystem, WrittenCall } from '../../graph/model/rules.js';
import type { Definition, SourceFile } from '../../graph/model/source-file.js';
import { EXTERNAL, isKnown, type Module, type Namespace, UNKNOWN, type Value } from '../../graph/model/values.js';
import { Arguments, bestOverloads } from '../../graph/resolve/calls.js';
import { preferring } from '../../graph/resolve/choose.js';
import type { Evaluator } from '../../graph/resolve/evaluator.js';
import { declaredIn, lookUp } from '../../graph/resolve/scopes.js';
import { holderOf } from '../../graph/resolve/types.js';
import { Crates, stemOf } from './crates.js';
import { rustLibrary } from './library.js';
import { rustReach } from './reach.js';

/** Any module of the standard library. No file of the project is in its folder. */
const STANDARD: Namespace = { kind: 'namespace', path: 'std', folder: '\0' };
const STANDARD_MACRO =
  /^(?:(?:debug_)?assert(?:_eq|_ne)?|e?print(?:ln)?|write(?:ln)?|format|vec|panic|matches|unreachable|todo)$/;

const isMacro = (definition: Definition): boolean => definition.has(Flag.ExportOnly);

class RustModules implements ModuleSystem {
  readonly #crates: Crates;
  readonly #blocks = new Map<Definition, Definition[] | number>();
  readonly #traits = new Map<string, Definition[]>();

  constructor(private readonly project: Project) {
    this.#crates = new Crates(project);
  }

  resolve(specifier: string, from: SourceFile): Value {
    const [crates, { localPath: path }] = [this.#crates, from];
    if (specifier === 'self') return this.project.moduleAt(path);
    if (specifier === 'super') return this.project.moduleAt(crates.parent(path));
    if (specifier === 'crate') return this.project.moduleAt(crates.root(path));
    if (specifier.startsWith('./')) return this.project.moduleAt(crates.child(specifier, path));
    const name = crates.unrenamed(specifier, path);
    const named = crates.librariesNamed(name);
    const own = named.find((each) => each === crates.packageOf(path)) ?? named[0];
    if (own) return this.project.moduleAt(own.library);
    return this.project.importFromOthers(name, rust) ?? (/^(?:std|core|alloc)$/.test(specifier) ? STANDARD : EXTERNAL);
  }

  exported(name: string): Value | undefined {
    const found = this.#crates.librariesNamed(name).find(({ folder }) => this.project.published.includes(folder));
    return found && this.project.moduleAt(found.library);
  }

  stemsOf({ localPath: path }: SourceFile): string[] {
    const own = this.#crates.packageOf(path);
    return [stemOf(path), 'super', ...(this.#crates.parent(path) ? [] : ['crate', own?.name ?? ''])];
  }

  missingMember(holder: Module | Namespace, name: string, evaluator: Evaluator): Value {
    if (holder.kind === 'namespace') return name.endsWith(MODULE_MARK) ? holder : evaluator.builtin(rust, name);
    if (!holder.file) return UNKNOWN;
    if (name === `super${MODULE_MARK}`) return this.resolve('super', holder.file);
    const plain = name.replace(/\W+$/, '');
    const found = plain === name ? UNKNOWN : declaredIn(evaluator, holder, plain);
    if (!name.endsWith(MACRO_MARK) && plain !== name) return only(found, ({ kind }) => kind !== Kind.Function);
    // An exported macro belongs to the root of its crate, wherever it is written.
    return isKnown(only(found, isMacro)) ? only(found, isMacro) : evaluator.named(this.#macros(plain, holder.file));
  }

  unboundName(name: string, from: SourceFile, evaluator: Evaluator): Value | undefined {
    const plain = name.replace(/\W+$/, '');
    if (name.endsWith(MODULE_MARK)) {
      const crate = this.resolve(plain, from);
      const type = crate === EXTERNAL ? lookUp(evaluator, from.top, plain) : UNKNOWN;
      return type.kind === 'named' && type.definitions[0]?.kind === Kind.Type ? type : crate;
    }
    // The prelude has few functions. Any other may be one that a macro defines.
    if (!name.endsWith(MACRO_MARK)) return /^(?:[A-Z]|drop$|size_of|align_of)/.test(name) ? undefined : UNKNOWN;
    const imported = only(lookUp(evaluator, from.top, plain), isMacro);
    if (imported.kind === 'named' || (imported.kind === 'external' && from.top.children(plain).length > 0))
      return imported;
    if (STANDARD_MACRO.test(plain)) return EXTERNAL;
    const own = this.#macros(plain, from);
    const macros = own.length > 0 ? own : this.#macros(plain);
    return macros.length > 0 ? evaluator.named(macros) : EXTERNAL;
  }

  /** An inherent method comes before a trait's. */
  prefer(rivals: Definition[]): Definition[] {
    const built = preferring(rivals, (each) => !each.has(Flag.Optional));
    return preferring(built, ({ parent }) => parent.kind === Kind.Extension && !parent.get(Field.Bases));
  }

  extensionsOf(type: Definition, evaluator: Evaluator): Definition[] {
    // A forwarding impl for `Box<T>` would hide the methods of what the box holds.
    if (type.file.isLibrary && type.children('@deref').length > 0) return [];
    return evaluator.memo.once(this.#blocks, type, [], () => {
      const { project } = this;
      const files = type.has(Flag.Interface)
        ? project.filesMentioning(type.name, rust)
        : [...new Set([type, ...this.#aliasesOf(type)].flatMap(({ name }) => project.filesDefining(name, rust)))];
      return files
        .flatMap((file) => file.definitions(Kind.Extension))
        .filter((block) => holderOf(evaluator, block) === type)
        .filter((block) => {
          const trait = traitOf(block, evaluator);
          return trait !== type && (trait !== undefined || !(type.file.isLibrary || isBlanket(block)));
        });
    });
  }

  /** An `impl` may name a type by an alias. */
  #aliasesOf(type: Definition): Definition[] {
    const isGeneric = !type.file.isLibrary && type.get(Field.TypeParameters) !== 0;
    return (isGeneric ? this.project.filesMentioning(type.name, rust) : [])
      .flatMap((file) => file.definitions(Kind.TypeAlias))
      .filter((alias) => !alias.isMember);
  }

  /** Several impls of one trait are told apart by their arguments. */
  readonly callee = (found: Value, { file, call, subject, env }: WrittenCall, evaluator: Evaluator): Value => {
    if (file.op(file.list(file.b(call))[0] ?? 0) === Op.Labelled) {
      // An operator runs only the method of a trait, and is the language's own unless the project implements that.
      const isOfTrait = ({ parent }: Definition): boolean =>
        parent.kind === Kind.Extension && parent.get(Field.Bases) !== 0;
      const isImplemented = this.project.definitionsNamed(file.name(file.a(subject)), rust).some(isOfTrait);
      found = found.kind === 'named' ? only(found, isOfTrait) : found;
      if (!isImplemented) return EXTERNAL;
    }
    const isExternal = found.kind === 'external' || (found.kind === 'named' && found.definitions[0]?.file.isLibrary);
    const name = file.op(subject) === Op.Member && (isExternal || !isKnown(found)) ? file.name(file.a(subject)) : '';
    const traits = name ? this.#traitsOnLibraries(name, evaluator) : [];
    if (traits.length > 0) return this.#onlyBody(name, traits, file, evaluator);
    if (found.kind !== 'named' || found.definitions.length < 2 || !found.definitions[0]?.isMember) return found;
    const args = new Arguments(evaluator, file, file.list(file.b(call)), env);
    return { ...found, definitions: bestOverloads(evaluator, found.definitions, found.env, args) };
  };

  /**
   * The one body that a trait has for a method, if the file names the trait and nothing else has that name. One plain
   * word is too likely a method of the dependency's own.
   */
  #onlyBody(name: string, traits: Definition[], from: SourceFile, evaluator: Evaluator): Value {
    const all = this.project.definitionsNamed(name, rust).filter(({ isMember }) => isMember);
    const [trait] = traits;
    const implemented = all.filter(({ parent }) => parent !== trait);
    const isOnly = implemented.length < 2 && implemented.every(({ parent }) => traitOf(parent, evaluator) === trait);
    return isOnly && name.includes('_') && from.mentions(trait!.name)
      ? evaluator.named(implemented.length > 0 ? implemented : all)
      : UNKNOWN;
  }

  /** The project's traits with a method of this name that are implemented for a dependency's type, or for any type. */
  #traitsOnLibraries(name: string, evaluator: Evaluator): Definition[] {
    return remembered(this.#traits, name, () => {
      if (this.project.library(rust).mentions(name)) return [];
      const methods = this.project.definitionsNamed(name, rust);
      const traits = methods.map(({ parent }) => parent).filter((each) => each.has(Flag.Interface));
      const isForLibrary = (block: Definition): boolean => {
        const holder = holderOf(evaluator, block);
        return !holder || (holder.file.isLibrary && holder.children('@deref').length === 0);
      };
      return traits.filter((trait) =>
        this.project
          .filesMentioning(trait.name, rust)
          .flatMap((file) => file.definitions(Kind.Extension))
          .some((block) => traitOf(block, evaluator) === trait && isForLibrary(block)),
      );
    });
  }

  /** The macros of a name, in all crates or in that of one file. */
  #macros(name: string, from?: SourceFile): Definition[] {
    const root = from && this.#crates.root(from.localPath);
    const files = this.project
      .filesDefining(name, rust)
      .filter(({ tree, localPath }) => !from || (tree === from.tree && this.#crates.root(localPath) === root));
    return files.flatMap((file) =>
      file.definitionsNamed(name).filter((each) => isMacro(each) && each.parent.kind !== Kind.Function),
    );
  }
}

function only(value: Value, test: (definition: Definition) => boolean): Value {
  if (value.kind !== 'named') return value;
  const definitions = value.definitions.filter(test);
  return definitions.length > 0 ? { ...value, definitions } : UNKNOWN;
}

/** `impl<T: Bound> Trait for T`, which is taken to extend `Bound`. */
function isBlanket(block: Definition): boolean {
  return block.file.op(block.file.a(block.get(Field.Owner))) === Op.Declared;
}

/** The project's trait that a block implements. */
function traitOf(block: Definition, evaluator: Evaluator): Definition | undefined {
  const trait = evaluator.value(block.file, block.list(Field.Bases)[0] ?? 0);
  return trait.kind === 'instance' && !trait.definition.file.isLibrary ? trait.definition : undefined;
}

export const rust: LanguageRules = {
  languages: ['rust'],
  reach: rustReach,
  modules: (project) => new RustModules(project),
  crossesRepositories: true,
  library: rustLibrary,
  sequence: 'tuple',
  cyclesAreNormal: true,
  fieldsApart: true,
  operators: {
    '@deref': ['deref()'],
    '@index': ['index()'],
    '@each': ['into_iter() @each'],
    '@missing': ['missing'],
  },
};
