// The pieces that the OpenAPI description is made of.
export const object = { type: 'object' };
export const string = { type: 'string' };
export const integer = { type: 'integer' };
export const boolean = { type: 'boolean' };

export const listOf = (items: object): object => ({ type: 'array', items });

export function objectOf(required: Record<string, object>, optional: Record<string, object> = {}): object {
  return { type: 'object', properties: { ...required, ...optional }, required: Object.keys(required) };
}
