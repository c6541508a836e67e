import type { ReachRules } from '../../graph/model/reach.js';

export const javaReach: ReachRules = {
  languages: ['java'],
  implicit: /^(?:toString|equals|hashCode|finalize|clone|(?:read|write)(?:Object\w*|Resolve|Replace))$/,
  main: /^(?:main|premain|agentmain)$/,
  inertDecorators: /^(?:Deprecated|SuppressWarnings|SafeVarargs|Nullable|NonNull|Nonnull|NotNull|FunctionalInterface)$/,
  exposure: () => 'importable',
};
