// Containers that inject by type.
import type { Declaration } from '../../syntax/keys/declarations.js';
import type { Form } from '../../syntax/keys/form.js';
import type { KeyReader } from '../../syntax/keys/reader.js';

export function askFor(type: Form | undefined, file: KeyReader): void {
  if (type && /^[A-Z]/.test(type.name) && type.name !== 'String') file.keyOf('consumes', 'inject', type, type);
}

export function askForDependencies(declaration: Declaration, file: KeyReader): void {
  for (const { type } of declaration.dependencies) askFor(type, file);
}
