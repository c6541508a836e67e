// Test fixtures, and the plugin hooks of pluggy.
import type { Framework } from '../syntax/keys/framework.js';

export const pytest: Framework = {
  id: 'pytest',
  languages: ['python'],
  decorators: {
    fixture: (decorator, fixture, file) =>
      file.provide('inject', decorator.option('name') ?? fixture.name, fixture, { isScoped: true }),
    usefixtures: (decorator, test, file) => decorator.args.map((name) => file.consume('inject', name, test)),
    'hookimpl hookspec': (decorator, hook, file) =>
      decorator.name === 'hookimpl' && file.provide('hook', decorator.option('specname') ?? hook.name, hook),
  },
  declaration(declaration, file) {
    const { name, parent, decorators } = declaration;
    if (decorators.length === 0 && !/^(?:py)?test/.test(name)) return;
    if (name.startsWith('pytest_') && !declaration.decorator('hookimpl', 'hookspec'))
      file.provide('hook', name, declaration);
    if (!(name.startsWith('test') && (!parent || parent.name.startsWith('Test'))) && !declaration.decorator('fixture'))
      return;
    const given = declaration.decorators.flatMap((each) =>
      each.name === 'parametrize' ? (each.args[0]?.words.flatMap((names) => names.split(/[\s,]+/)) ?? []) : [],
    );
    for (const { target, value } of declaration.parameters) {
      if (!value && target.name !== 'self' && !given.includes(target.name)) file.consume('inject', target.name, target);
    }
  },
  reads: {
    'hook ihook': (read, file) =>
      read.holder?.isCall && read.holder.name === read.name && file.consume('hook', read.name, read),
  },
};
