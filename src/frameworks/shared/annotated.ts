// Controllers whose routes are decorators on a class and its methods.
import type { Declaration } from '../../syntax/keys/declarations.js';
import type { Form } from '../../syntax/keys/form.js';
import type { KeyReader } from '../../syntax/keys/reader.js';
import type { Router } from '../../syntax/keys/router.js';

/** A decorator's first argument, or the one with such a keyword. */
export const valueOf = (decorator: Form | undefined, ...keywords: string[]): Form | undefined =>
  decorator?.option(...keywords) ?? decorator?.args.find(({ shape }) => shape !== 'map');

export const controllerOf = (declaration: Declaration, file: KeyReader): Router =>
  declaration.owner ? file.routers.declaredBy(declaration.owner) : file.routers.top;

/** The decorators of a method and its class that guard it, each with what it names. */
export function guardsOf(method: Declaration, isGuard: RegExp): string[] {
  const decorators = [...(method.owner?.decorators ?? []), ...method.decorators];
  return decorators
    .filter(({ name }) => isGuard.test(name))
    .map(({ name, args, entries }) => {
      const given = [...args, ...entries.map(([, value]) => value)].flatMap(({ words }) => words).join(', ');
      return given && given.length <= 60 ? `${name}(${given})` : name;
    });
}
