import { parseIni, parseToml } from './formats.js';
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

export function normalizePythonName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, '-');
}

/** From lines such as `flask[async] (>=3, <4); python_version > "3.9"`. Of one name, the first counts. */
function requiresOf(requirements: string[]): Map<string, string> {
  const parts = requirements.map((each) =>
    /^\s*([a-z\d][\w.-]*)\s*(?:\[[^\]]*\])?[\s(]*((?:[<>=~!]=*\s*[\w.*+!]+[\s,]*)*)/i.exec(each),
  );
  return new Map(
    parts
      .flatMap((each) => (each ? [[normalizePythonName(each[1]!), each[2]!.replace(/\s/g, '')] as const] : []))
      .reverse(),
  );
}

/** Poetry's and Pipenv's tables of names. Poetry has carets, tildes and bare versions of its own. */
function requirementsInTable(table: unknown): string[] {
  return Object.entries(fieldsAt(table)).map(([name, value]) => {
    const range = textAt(value) ?? textAt(value, 'version') ?? '';
    const [, sign, version] = /^([\^~]?) *(\d[\w.*]*)$/.exec(range) ?? [];
    if (!version) return name + range.replace(/^\*$|.*\|.*/, '');
    const kept = sign === '^' ? /^(?:0\.)*\d+/ : /^\d+(?:\.\d+)?/;
    return sign ? `${name}>=${version},==${kept.exec(version)![0]}.*` : `${name}==${version}`;
  });
}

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
    const project = valueAt(toml, 'project') ?? poetry;
    const lists = [valueAt(project, 'optional-dependencies'), valueAt(toml, 'dependency-groups')].flatMap((groups) =>
      Object.values(fieldsAt(groups)),
    );
    const tables = [poetry, ...Object.values(fieldsAt(poetry, 'group'))].map((each) => valueAt(each, 'dependencies'));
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
      requires: requiresOf([
        ...[valueAt(project, 'dependencies'), ...lists, valueAt(toml, 'tool', 'uv', 'dev-dependencies')].flatMap(
          (list) => textsAt(list),
        ),
        ...[...tables, valueAt(poetry, 'dev-dependencies')].flatMap(requirementsInTable),
      ]),
      hasMembers: valueAt(toml, 'tool', 'uv', 'workspace') !== undefined,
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
      requires: requiresOf(required.split('\n')),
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
    const listed = /install_requires ?= ?\[(?:"[^"]*"|'[^']*'|[^\]"'])*/.exec(text)?.[0] ?? '';
    const required = captured(listed, /[[,]\s*["'](\w[^"']*)/g);
    return {
      name: call && (argument('name') ?? place.folderName),
      description: argument('description'),
      dependencies: required.map(requirementName),
      requires: requiresOf(required),
      commands: consoleScripts(text),
      tool: 'pip',
      tasks: call ? ['pip install -e .', ...testTasks(place, false)] : [],
    };
  },
};

export const requirements: ManifestKind = {
  ...python,
  fileName: /(?:^|[/_.-])(?:requirements|constraints)(?:[\w.-]*|\/[^/]+)\.(?:txt|in|lock)$/,
  read: (text) => ({ requires: requiresOf(text.split('\n')), tool: 'pip', tasks: [] }),
};

export const pipfile: ManifestKind = {
  ...python,
  fileName: /(?:^|\/)Pipfile$/,
  read(text) {
    const toml = parseToml(text);
    const listed = ['packages', 'dev-packages'].flatMap((key) => requirementsInTable(valueAt(toml, key)));
    return { requires: requiresOf(listed), tool: 'pipenv', tasks: [] };
  },
};
