import type { LanguageRules, ModuleSystem } from '../../graph/model/rules.js';
import type { Definition, SourceFile } from '../../graph/model/source-file.js';
import type { Value } from '../../graph/model/values.js';
import type { Evaluator } from '../../graph/resolve/evaluator.js';
import { lookUp } from '../../graph/resolve/scopes.js';
import { asAncestor } from '../../graph/resolve/types.js';
import { Field, Kind } from '../../syntax/uses/facts.js';
import { packageOf } from '../shared/package-rules.js';
import { definitionsOf, receiversIn } from '../shared/typed/extensions.js';

/** How one of the languages that share Java's packages finds members and callees. */
export interface JvmDialect extends Required<Pick<ModuleSystem, 'member' | 'callee'>> {
  /** What its files see without an import, besides Java's library. */
  library?: SourceFile;
}

/** Where a file finds top-level functions: its own and imported ones, its package's, and those that it opens. */
export function topLevel(file: SourceFile, name: string, evaluator: Evaluator): Value[] {
  const holders = [packageOf(file), ...file.top.list(Field.Bases).map((expr) => evaluator.evaluate(file, expr))];
  return [lookUp(evaluator, file.top, name), ...holders.map((each) => evaluator.member(each, name, file.rules))];
}

export function isInScope(extension: Definition, scope: Definition, evaluator: Evaluator): boolean {
  const { parent, name } = extension;
  if (extension.file === scope.file && scope.isWithin(parent)) return true;
  if (topLevel(scope.file, name, evaluator).some((each) => definitionsOf(each).includes(extension))) return true;
  const has = (receiver: Value): boolean => receiver.kind === 'instance' && !!asAncestor(evaluator, receiver, parent);
  return parent.kind === Kind.Type && [...receiversIn(scope, evaluator)].some(has);
}

export function runWhenRead(method: Value, rules: LanguageRules, evaluator: Evaluator): Value {
  return method.kind === 'named' ? { ...method, isRun: true, holds: evaluator.called(method, rules) } : method;
}
