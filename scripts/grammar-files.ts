/** The grammars and their licences, which the build copies into dist/grammars. */
export const grammarFiles: { from: string; to: string; rename?: string }[] = [];
