import { parse as parseIni } from 'ini';
import { parse as parseToml } from 'smol-toml';
import {
  captured,
  type Entry,
  fieldsAt,
  keysAt,
  type ManifestKind,
  type ManifestPlace,
  textAt,
  textsAt,
  usualTasks,
  valueAt,
} from './manifest.js';

const python = { ecosystem: 'python', languages: ['python'] };
/** `name = package.module:function`, as setup.py and setup.cfg list their commands. */
const SCRIPT = /([\w.-]+) ?= ?([\w.]+):[\w.]+/g;

const requirementName = (requirement: string): string => /^[\w.-]*/.exec(requirement.trim())![0];

function consoleScripts(text: string): Entry[] {
  const listed = /console_scripts[^\]]*/.exec(text)?.[0] ?? '';
  return [...listed.matchAll(SCRIPT)].map(([, name = '', specifier]) => ({ name, specifier }));
}

function testTasks(place: ManifestPlace, hasPytestSettings: boolean): string[] {
  const usesPytest = hasPytestSettings || place.filesMatching(/^(?:pytest\.ini|(?:tests?\/)?conftest\.py)$/).length > 0;
  return [
    ...(usesPytest ? ['pytest'] : []),
    ...place.filesMatching(/^(?:tests?\/)?runtests\.py$/).map((script) => `python ${script}`),
    ...place.filesMatching(/^manage\.py$/).map(() => 'python manage.py test'),
    ...place.filesMatching(/^(?:tox\.ini|noxfile\.py)$/).map((file) => file.slice(0, 3)),
  ];
}

export const pyproject: ManifestKind = {
  ...python,
  fileName: /^pyproject\.toml$/,
  read(text, place) {
    const toml = parseToml(text);
    const poetry = valueAt(toml, 'tool', 'poetry');
    const project = toml.project ?? poetry;
    const tool = place.hasAround('uv.lock') ? 'uv' : poetry ? 'poetry' : 'pip';
    const tasks = [
      ...usualTasks('poe', keysAt(toml, 'tool', 'poe', 'tasks')),
      ...testTasks(place, valueAt(toml, 'tool', 'pytest') !== undefined),
    ];
    return {
      name: textAt(project, 'name'),
      description: textAt(project, 'description'),
      dependencies: [
        ...textsAt(project, 'dependencies').map(requirementName),
        ...keysAt(poetry, 'dependencies').filter((name) => name !== 'python'),
      ],
      commands: Object.entries(fieldsAt(project, 'scripts')).map(([name, target]) => ({
        name,
        specifier: String(target).split(':')[0],
      })),
      tool,
      tasks:
        project || tasks.length > 0
          ? [{ uv: 'uv sync', poetry: 'poetry install', pip: 'pip install -e .' }[tool], ...tasks]
          : [],
    };
  },
};

export const setupCfg: ManifestKind = {
  ...python,
  fileName: /^setup\.cfg$/,
  read(text, place) {
    const metadata = valueAt(parseIni(text), 'metadata');
    const name = textAt(metadata, 'name');
    // A value that goes on over indented lines is beyond an INI parser.
    const required = /^install_requires *=(.*(?:\r?\n[ \t]+.*)*)/m.exec(text)?.[1] ?? '';
    return {
      name,
      description: textAt(metadata, 'description'),
      dependencies: required.split('\n').map(requirementName).filter(Boolean),
      commands: consoleScripts(text),
      tool: 'pip',
      tasks: name ? ['pip install -e .', ...testTasks(place, text.includes('[tool:pytest]'))] : [],
    };
  },
};

export const setupPy: ManifestKind = {
  ...python,
  fileName: /^setup\.py$/,
  read(text, place) {
    const call = /\bsetup\([^]*/.exec(text)?.[0];
    const argument = (name: string): string | undefined =>
      new RegExp(`\\b${name} ?= ?(["'])(.+?)\\1`).exec(call ?? '')?.[2];
    return {
      name: call && (argument('name') ?? place.folderName),
      description: argument('description'),
      dependencies: captured(/install_requires ?= ?\[[^\]]*/.exec(text)?.[0] ?? '', /[[,]\s*["']([\w.-]+)/g),
      commands: consoleScripts(text),
      tool: 'pip',
      tasks: call ? ['pip install -e .', ...testTasks(place, false)] : [],
    };
  },
};
