// What Angular's templates name: components and directives by their selectors, and pipes.
import type { Framework } from '../syntax/keys/framework.js';
import { JAVASCRIPT } from './shared/common.js';

export const angular: Framework = {
  id: 'angular',
  languages: JAVASCRIPT,
  decorators: {
    'Component Directive'(decorator, declaration, file) {
      const selector = decorator.option('selector')?.literal?.replace(/:not\([^)]*\)/g, '') ?? '';
      for (const part of selector.split(',')) {
        const attribute = /\[([\w-]+)/.exec(part)?.[1];
        const element = /^\s*([\w-]+)/.exec(part)?.[1];
        file.provide('view', attribute ? `[${attribute}]` : element && `<${element}>`, declaration);
      }
      const url = decorator.option('templateUrl');
      if (url) file.consume('view', url.literal?.replace(/^(?:\.*\/)+/, ''), url);
    },
    Pipe(decorator, declaration, file) {
      const name = decorator.option('name')?.literal;
      file.provide('view', name && `|${name}`, declaration, {
        target: { ...declaration.reference, member: 'transform' },
      });
    },
  },
};
