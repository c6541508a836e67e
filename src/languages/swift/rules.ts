// All the files of a repository count as one module. Where modules repeat a name, the closest is meant.
import type { Project } from '../../graph/model/project.js';
import type { LanguageRules, ModuleSystem, WrittenCall } from '../../graph/model/rules.js';
import { type Definition, nameIn } from '../../graph/model/source-file.js';
import { EXTERNAL, isKnown, mapOptions, unionOf, UNKNOWN, type Value } from '../../graph/model/values.js';
import type { Evaluator } from '../../graph/resolve/evaluator.js';
import { lookUp } from '../../graph/resolve/scopes.js';
import { classOf, holderOf, lineageOf } from '../../graph/resolve/types.js';
import { Flag, Kind, Op } from '../../syntax/uses/facts.js';
import { conversionFit } from '../shared/managed-fit.js';
import { foreignTypes } from '../shared/managed-rules.js';
import { closest, packageOf, unknownIfDefined } from '../shared/package-rules.js';
import { argumentsFor, definitionsOf, Extensions, isMethod } from '../shared/typed/extensions.js';
import { operatorCallee } from '../shared/typed/operators.js';
import { swiftLibrary } from './library.js';

const STANDARD_OPERATOR = /^(?:[-+*/%&|^<>=!~]=?|&&|\|\||<<=?|>>=?|[=!]==|\.\.[.<])$/;

/** The class that `init` is called on: for `super`, the superclass. */
function classToInitialise(receiver: Value, evaluator: Evaluator): Value {
  return mapOptions(receiver, (option) => {
    if (option.kind !== 'instance') return option;
    const { types } = lineageOf(evaluator, option);
    return classOf(
      option.role === 'super'
        ? (types.find(({ definition }) => definition.name !== option.definition.name) ?? UNKNOWN)
        : option,
    );
  });
}

/** A protocol's default is what a conforming type runs. Through the protocol, a call is of the requirement as well. */
function withDefaults(found: Value, evaluator: Evaluator): Value {
  if (found.kind !== 'named' || found.definitions.length < 2) return found;
  const isRequirement = ({ parent }: Definition): boolean => parent.has(Flag.Interface);
  const [requirements, bodies] = [
    found.definitions.filter(isRequirement),
    found.definitions.filter((each) => !isRequirement(each)),
  ];
  const isDefaultOf = (requirement: Definition, body: Definition): boolean =>
    holderOf(evaluator, body) === requirement.parent && body.hasParametersOf(requirement);
  const met = requirements.filter((each) => bodies.some((body) => isDefaultOf(each, body)));
  if (met.length === 0) return found;
  const rest = { ...found, definitions: found.definitions.filter((each) => !met.includes(each)) };
  const isThroughProtocol = found.receiver?.kind === 'instance' && found.receiver.definition.has(Flag.Interface);
  return isThroughProtocol ? unionOf([{ ...found, definitions: met }, rest]) : rest;
}

/** Labels are part of a name, so what has others is not meant. A variable or a class takes any. */
function labelled(found: Value, written: WrittenCall, evaluator: Evaluator): Value {
  return mapOptions(found, (option) => {
    if (option.kind !== 'named') return option;
    const args = argumentsFor(written, evaluator);
    const suiting = option.definitions.filter((each) => isMethod(each) && args.suit(each));
    const own = suiting.filter((each) => !each.file.isLibrary);
    const definitions =
      own.length > 0 ? own : suiting.length > 0 ? suiting : option.definitions.filter((each) => !isMethod(each));
    return definitions.length > 0 ? { ...option, definitions } : EXTERNAL;
  });
}

function swiftModules(project: Project): ModuleSystem {
  const blocks = new Map<Definition, Definition[] | number>();
  // Which protocols a dependency's type conforms to is not known, so an extension of any may be meant.
  const extensions = new Extensions(project, swift, {
    isVisible: (extension, _scope, evaluator) => holderOf(evaluator, extension)?.file.isLibrary === true,
    isTrusted: () => true,
  });

  function bareCallee(own: Value, written: WrittenCall, evaluator: Evaluator): Value {
    const { file, subject } = written;
    const outer = extensions.onImplicitReceiver(written, evaluator);
    const global = labelled(lookUp(evaluator, file.top, file.name(file.a(subject))), written, evaluator);
    return isKnown(outer) ? outer : global.kind === 'named' ? global : own;
  }

  return {
    packageOf,
    resolve: () => EXTERNAL,
    stemsOf: () => [],
    unboundName: unknownIfDefined,
    foreignType: foreignTypes(swift),
    fit: conversionFit,
    prefer: (rivals, from) =>
      new Set(rivals.map(({ path }) => path)).size < rivals.length ? rivals : closest(rivals, from),
    otherNames: ({ kind }) => (kind === Kind.Type ? ['init'] : []),
    extensionsOf: (type, evaluator) =>
      evaluator.memo.once(blocks, type, [], () =>
        [...new Set([type.name, type.qualifiedName])]
          .flatMap((name) => project.filesDefining(name, swift))
          .flatMap((file) => file.definitions(Kind.Extension))
          .filter((block) => nameIn(block.file, block.ownerExpr) === type.name && holderOf(evaluator, block) === type),
      ),
    member(found, written, evaluator) {
      const { file, subject, env } = written;
      if (file.name(file.a(subject)) === 'init')
        return classToInitialise(evaluator.value(file, file.b(subject), env), evaluator);
      // `first` is a property too, and as one holds what the method gives.
      const [only] = definitionsOf(found);
      if (found.kind === 'named' && only?.file.isLibrary && /^(?:first|last)$/.test(only.name))
        return { ...found, holds: evaluator.called(found, swift) };
      return withDefaults(extensions.member(found, written, evaluator), evaluator);
    },
    callee(found, written, evaluator) {
      const { file, subject } = written;
      const isBare = file.op(subject) === Op.Name;
      if (!isBare && file.op(subject) !== Op.Member) return found;
      const name = file.name(file.a(subject));
      if (/^[^\p{L}_`]/u.test(name))
        return operatorCallee(project.definitionsNamed(name, swift), written, evaluator, !STANDARD_OPERATOR.test(name));
      const plain = found.kind === 'named' ? { ...found, holds: undefined } : found;
      const own = labelled(isBare ? withDefaults(plain, evaluator) : plain, written, evaluator);
      if (definitionsOf(own).some((each) => !each.file.isLibrary)) return own;
      const other = isBare
        ? bareCallee(own, written, evaluator)
        : extensions.callee(own.kind === 'named' ? EXTERNAL : own, written, evaluator);
      return other.kind === 'named' ? labelled(other, written, evaluator) : own;
    },
  };
}

export const swift: LanguageRules = {
  languages: ['swift'],
  modules: swiftModules,
  library: swiftLibrary,
  memberScope: 'methods',
  extensions: 'project',
  overloads: true,
  orderedLabels: true,
  operators: { '@call': ['callAsFunction'], '@each': ['makeIterator() next()', 'next()'] },
};
