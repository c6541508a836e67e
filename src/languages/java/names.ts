// How Java spells a property's accessors.

export const capitalised = (name: string): string => name.charAt(0).toUpperCase() + name.slice(1);

/** `name` for `getName` and `setName`. */
export function propertyOf(accessor: string): string | undefined {
  const [, first, rest] = /^[gs]et([A-Z])(.*)/.exec(accessor) ?? [];
  return first && first.toLowerCase() + rest;
}
