// Frameworks that route by where a file lies.
import type { FileRoute, Framework } from '../syntax/keys/framework.js';
import { JAVASCRIPT, VERB } from './shared/common.js';

/** A folder in parentheses only groups, and one after `@` is a slot. */
const pathOf = (folders = ''): string =>
  folders
    .split('/')
    .filter((folder) => !/^\(.*\)$|^@/.test(folder))
    .join('/')
    .replace(/(?:^|\/)index$/, '');

const byVerb = (folders: string | undefined, exported: string[]): FileRoute[] =>
  exported
    .filter((name) => VERB.test(name) && /^[A-Z]+$/.test(name))
    .map((name) => ({ method: name, path: pathOf(folders), handler: name }));

export const nextjs: Framework = {
  id: 'nextjs',
  languages: JAVASCRIPT,
  files: {
    config: /^next\.config\./,
    dependency: 'next',
    routesAt(path, exported) {
      const [, folders, name] = /^(?:src\/)?app\/(?:(.*)\/)?(page|route)\.[jt]sx?$/.exec(path) ?? [];
      if (name) return name === 'page' ? [{ method: 'GET', path: pathOf(folders) }] : byVerb(folders, exported());
      const page = /^(?:src\/)?pages\/(?!_)(.*)\.[jt]sx?$/.exec(path)?.[1];
      return page ? [{ method: page.startsWith('api/') ? 'ANY' : 'GET', path: pathOf(page) }] : [];
    },
  },
};

export const nuxt: Framework = {
  id: 'nuxt',
  languages: JAVASCRIPT,
  files: {
    config: /^(?:nuxt|nitro)\.config\./,
    dependency: 'nuxt',
    routesAt(path) {
      const page = /^(?:app\/|src\/)?pages\/(.*)\.vue$/.exec(path)?.[1];
      if (page) return [{ method: 'GET', path: pathOf(page) }];
      const [, served, verb] =
        /^server\/(?:routes\/|(?=api\/))(.*?)(?:\.(get|post|put|patch|delete|head|options))?\.[jt]s$/.exec(path) ?? [];
      return served ? [{ method: verb?.toUpperCase() ?? 'ANY', path: pathOf(served) }] : [];
    },
  },
};

export const sveltekit: Framework = {
  id: 'sveltekit',
  languages: JAVASCRIPT,
  files: {
    config: /^svelte\.config\./,
    dependency: '@sveltejs/kit',
    routesAt(path, exported) {
      const [, folders, name] =
        /^src\/routes\/(?:(.*)\/)?\+(page\.svelte|(?:page\.)?server(?=\.[jt]s$))/.exec(path) ?? [];
      if (name === 'server') return byVerb(folders, exported());
      if (name === 'page.svelte') return [{ method: 'GET', path: pathOf(folders) }];
      return name && exported().includes('actions')
        ? [{ method: 'POST', path: pathOf(folders), handler: 'actions' }]
        : [];
    },
  },
};
