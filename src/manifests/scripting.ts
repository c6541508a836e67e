// The packages of Ruby, PHP, Elixir, Dart and Lua.
import { nameOf } from '../files/paths.js';
import { parseJson, parseYaml } from './formats.js';
import { captured, fieldsAt, keysAt, type ManifestKind, textAt, textsAt, usualTasks } from './manifest.js';

export const gemspec: ManifestKind = {
  ecosystem: 'gem',
  fileName: /\.gemspec$/,
  languages: ['ruby'],
  read(text, place) {
    const field = (name: string): string | undefined => new RegExp(`\\.${name} *= *(["'])([^#]+?)\\1`).exec(text)?.[2];
    const name = field('name') ?? place.fileName.replace(/\.gemspec$/, '');
    const required = [name, name.replaceAll('-', '/')].map((path) => `lib/${path}.rb`);
    const library = place.filesMatching(/^lib\/.*\.rb$/).find((file) => required.includes(file));
    return {
      name,
      description: field('summary') ?? field('description'),
      dependencies: captured(text, /add(?:_runtime)?_dependency[( ]+["']([^"']+)/g),
      exports: library ? [{ name: library.slice('lib/'.length, -'.rb'.length), file: library }] : [],
      tool: 'bundler',
      tasks: [],
    };
  },
};

export const gemfile: ManifestKind = {
  ecosystem: 'gem',
  fileName: /^Gemfile$/,
  languages: ['ruby'],
  read(text, place) {
    const has = (pattern: RegExp): boolean => place.filesMatching(pattern).length > 0;
    const isApplication = has(/^config\.ru$/);
    const runner = has(/^spec\/.*_spec\.rb$/) ? 'rspec' : has(/^test\/.*\.rb$/) ? 'rake test' : undefined;
    return {
      name: isApplication ? place.folderName : undefined,
      dependencies: captured(text, /^gem +["']([^"']+)/gm),
      tool: 'bundler',
      tasks: runner ? ['bundle install', `bundle exec ${runner}`] : [],
    };
  },
};

export const composer: ManifestKind = {
  ecosystem: 'composer',
  fileName: /^composer\.json$/,
  languages: ['php'],
  read(text, place) {
    const json = parseJson(text);
    const scripts = usualTasks('composer', keysAt(json, 'scripts'));
    const usesPhpunit = scripts.length === 0 && place.filesMatching(/^phpunit\.xml/).length > 0;
    return {
      name: textAt(json, 'name') ?? place.folderName,
      description: textAt(json, 'description'),
      dependencies: keysAt(json, 'require').filter((name) => name.includes('/')),
      commands: textsAt(json, 'bin').map((file) => ({ name: nameOf(file), file })),
      exports: Object.entries(fieldsAt(json, 'autoload', 'psr-4')).map(([name, folder]) => ({
        name,
        file: textsAt(folder)[0],
      })),
      tool: 'composer',
      tasks: ['composer install', ...scripts, ...(usesPhpunit ? ['vendor/bin/phpunit'] : [])],
    };
  },
};

export const mix: ManifestKind = {
  ecosystem: 'mix',
  fileName: /^mix\.exs$/,
  languages: ['elixir'],
  read(text, place) {
    const name = captured(text, /\bapp: *:(\w+)/g)[0];
    return {
      name,
      description: captured(text, /(?:@description|description:)\s+"([^"]+)"/g)[0],
      dependencies: captured(text, /\{:(\w+), *"[~>=\d](?![^}]*only:)/g),
      exports: place
        .filesMatching(/^lib\/[^/]+\.ex$/)
        .filter((file) => file === `lib/${name}.ex`)
        .map((file) => ({ name: name!, file })),
      tool: 'mix',
      tasks: ['mix deps.get', 'mix test'],
    };
  },
};

export const pubspec: ManifestKind = {
  ecosystem: 'pub',
  fileName: /^pubspec\.yaml$/,
  languages: ['dart'],
  read(text, place) {
    const yaml = parseYaml(text);
    const name = textAt(yaml, 'name');
    const tool = /sdk: *flutter/.test(text) ? 'flutter' : 'dart';
    return {
      name,
      description: textAt(yaml, 'description')?.trim(),
      isPrivate: textAt(yaml, 'publish_to') === 'none',
      dependencies: keysAt(yaml, 'dependencies'),
      exports: place
        .filesMatching(/^lib\/(?!main\.)[^/]+\.dart$/)
        .map((file) => ({ name: `package:${name}/${nameOf(file)}`, file })),
      tool,
      tasks: [`${tool} pub get`, `${tool} test`],
    };
  },
};

export const rockspec: ManifestKind = {
  ecosystem: 'luarocks',
  fileName: /\.rockspec$/,
  languages: ['lua'],
  read: (text) => ({
    name: captured(text, /^package *= *["']([^"']+)/gm)[0],
    description: captured(text, /summary *= *"([^"]+)"/g)[0],
    tool: 'luarocks',
    tasks: ['luarocks make'],
  }),
};
