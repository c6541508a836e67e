// What a Razor file sees without saying so. Its namespace and most of its `using`s come from its folder.
import type { Definition, SourceFile } from '../../graph/model/source-file.js';
import type { Value } from '../../graph/model/values.js';
import type { Evaluator } from '../../graph/resolve/evaluator.js';
import { Flag, Kind } from '../../syntax/uses/facts.js';
import { componentNameOf } from '../../syntax/uses/file-name.js';
import { closest } from '../shared/package-rules.js';

export const isRazor = ({ path }: SourceFile): boolean => /\.(?:razor|cshtml)$/.test(path);

/** `Cart.razor` and `Cart.razor.cs` are one class. */
export function codeBehind({ file, name, kind }: Definition, { project }: Evaluator): Definition[] {
  const { localPath } = file;
  const other = localPath.endsWith('.razor') ? `${localPath}.cs` : /^(.*\.razor)\.cs$/.exec(localPath)?.[1];
  const isComponent = other && kind === Kind.Type && name === componentNameOf(localPath.replace(/\.cs$/, ''));
  return (
    (isComponent &&
      project
        .file(other)
        ?.definitionsNamed(name)
        .filter((each) => each.kind === Kind.Type)) ||
    []
  );
}

/** The nearest type of a name, in any namespace. No other file can name a view. */
export function typeInRazor(name: string, from: SourceFile, evaluator: Evaluator): Value | undefined {
  const types = evaluator.project
    .filesMentioning(name, from.rules)
    .flatMap((file) => (file.path.endsWith('.cshtml') ? [] : file.definitionsNamed(name)))
    .filter((each) => each.kind === Kind.Type && !each.isMember && !each.has(Flag.Local));
  return types.length > 0 ? evaluator.named(closest(types, from)) : undefined;
}
