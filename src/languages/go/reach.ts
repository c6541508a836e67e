import { nameOf, parentPath } from '../../files/paths.js';
import type { ReachRules } from '../../graph/model/reach.js';
import { nameIn } from '../../graph/model/source-file.js';
import { subjectOf } from '../../graph/resolve/sites.js';
import { Field, Op } from '../../syntax/uses/facts.js';

export const goReach: ReachRules = {
  implicit: /^(?:init|main|_)$/,
  inertDecorators: /^go:(?:noinline|nosplit|embed|generate|fix)$/,
  implicitInterfaces: true,
  isPositional: ({ kind, signature }) =>
    kind === 'constant' && (!signature.includes('=') || /\biota\b/.test(signature)),
  // By folder, since each platform may have a definition of its own.
  mayMean(site, definition, evaluator) {
    const { file } = site;
    const subject = subjectOf(site);
    const isBeside = ({ path }: { path: string }): boolean => parentPath(path) === parentPath(definition.path);
    const hasDotImport = file.top.get(Field.Bases) !== 0;
    if (file.op(subject) !== Op.Member) return isBeside(file) || hasDotImport;
    const value = evaluator.evaluate(file, subject);
    if (value.kind === 'named') return value.definitions.some((each) => !each.isMember && isBeside(each));
    const qualifier = file.b(subject);
    const names = [
      nameIn(file, qualifier),
      ...file
        .definitionsNamed(nameIn(file, qualifier) ?? '')
        .map((alias) => nameOf(file.name(file.a(alias.get(Field.Type))))),
    ];
    return names.includes(definition.file.uses.package) || names.includes(nameOf(parentPath(definition.path)));
  },
  exposure({ localPath, uses, rules }, manifest, project) {
    // Only a module whose path starts with a host can be fetched.
    const isFetchable = !manifest?.name || /^[^/]+\./.test(manifest.name);
    if (uses.package === 'main' || /(?:^|\/)internal\//.test(localPath) || !isFetchable) return 'closed';
    return project.filesDefining('main', rules).some((file) => file.uses.package === 'main') ? 'importable' : 'surface';
  },
};
