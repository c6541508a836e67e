// What a bare name means in a view of Rails.
import { roleOfPath } from '../../files/roles.js';
import type { Definition, SourceFile } from '../../graph/model/source-file.js';
import type { Value } from '../../graph/model/values.js';
import type { Evaluator } from '../../graph/resolve/evaluator.js';
import { Flag, Kind } from '../../syntax/uses/facts.js';

const HELPERS = /(?:^|\/)helpers\/|helpers?\.rb$/;

export const isView = ({ path }: SourceFile): boolean => /\.(?:erb|rhtml)$/.test(path);

/** A method of the component class beside the view, else one that a controller shares, else a helper's. */
export function helperNamed(name: string, view: SourceFile, evaluator: Evaluator): Value | undefined {
  const { project } = evaluator;
  const sidecar = project.file(view.localPath.replace(/\.[^/]*$/, '.rb'));
  const component = sidecar?.definitions(Kind.Type).findLast((type) => !type.has(Flag.Local));
  const own = component && evaluator.ownMember(component, name);
  if (own?.kind === 'named') return own;
  const methods = project
    .filesMentioning(name, view.rules)
    .filter(({ path }) => (HELPERS.test(path) || path.includes('controller')) && roleOfPath(path) !== 'test')
    .flatMap((file) => file.definitionsNamed(name))
    .filter((each) => each.kind === Kind.Function && each.isMember && !each.has(Flag.Static));
  const isShared = ({ file }: Definition): boolean =>
    new RegExp(String.raw`^\s*helper_method\b[\s(]*(?::[\w?!]+,\s*)*:${name.replace('?', '\\?')}(?![\w?!])`, 'm').test(
      project.text(file.localPath) ?? '',
    );
  const found = methods.filter((each) => HELPERS.test(each.path) || isShared(each));
  return found.length > 0 ? evaluator.named(found) : undefined;
}
