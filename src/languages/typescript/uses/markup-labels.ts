/** The labels under which a translation hands markup to the walker. No program has them. */
export const LABELS = {
  /** The body of the component that its file is. */
  component: '__component__',
  /** The call of a component that the file need not import. */
  tag: '__tag__',
  /** An Angular template. The name of its class follows, if that is in the same file. */
  template: '__template__',
} as const;

/** As a name, the component that an Angular template in a file of its own belongs to; as a specifier, its file. */
export const HOST = '@host';

export const tagSpecifier = (name: string): string => `<${name}>`;
