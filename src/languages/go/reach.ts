import type { ReachRules } from '../../graph/model/reach.js';

export const goReach: ReachRules = {
  implicit: /^(?:init|main|_)$/,
  inertDecorators: /^go:(?:noinline|nosplit|embed|generate|fix)$/,
  implicitInterfaces: true,
  isPositional: ({ kind, signature }) =>
    kind === 'constant' && (!signature.includes('=') || /\biota\b/.test(signature)),
  exposure({ localPath, uses, rules }, manifest, project) {
    // Only a module whose path starts with a host can be fetched.
    const isFetchable = !manifest?.name || /^[^/]+\./.test(manifest.name);
    if (uses.package === 'main' || /(?:^|\/)internal\//.test(localPath) || !isFetchable) return 'closed';
    return project.filesDefining('main', rules).some((file) => file.uses.package === 'main') ? 'importable' : 'surface';
  },
};
