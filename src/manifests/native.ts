// The builds of languages that compile to machine code.
import { uniqueBy } from '../platform/collections.js';
import { parseToml } from './formats.js';
import { captured, type Entry, fieldsAt, keysAt, type ManifestKind, textAt, usualTasks, valueAt } from './manifest.js';

const C_FAMILY = ['c', 'cpp'];

export const goModule: ManifestKind = {
  ecosystem: 'go',
  fileName: /^go\.mod$/,
  languages: ['go'],
  read(text, place) {
    // A `tools` module only pins the programs that the build runs.
    const isToolchain = place.isNested && place.folderName === 'tools';
    const [module] = captured(text, /^module\s+"?([^\s"]+)/gm);
    const name = isToolchain ? undefined : module;
    const required = [...text.matchAll(/^(?:require)?[ \t]+"?([^\s"]+)"? (v\S+)(.*)/gm)];
    const beside = place.filesMatching(/^[^/]+(?<!_test)\.go$/);
    return {
      name,
      exports: name && beside.length > 0 && !beside.includes('main.go') ? [{ name, file: '.' }] : [],
      library: module ? { name: module } : undefined,
      dependencies: required.flatMap(([, path, , rest]) => (rest ? [] : path!)),
      requires: new Map(required.map(([, path, version]) => [path!, version!])),
      tool: 'go',
      tasks: ['go build ./...', 'go test ./...'],
    };
  },
};

const inCode = (crate: string): string => crate.replaceAll('-', '_');

export const cargo: ManifestKind = {
  ecosystem: 'cargo',
  fileName: /^Cargo\.toml$/,
  languages: ['rust'],
  read(text, place) {
    const toml = fieldsAt(parseToml(text));
    const name = textAt(toml, 'package', 'name');
    const required = [toml, toml.workspace, ...Object.values(fieldsAt(toml, 'target'))]
      .flatMap((holder) =>
        ['dependencies', 'dev-dependencies', 'build-dependencies'].map((key) => fieldsAt(holder, key)),
      )
      .flatMap(Object.entries)
      .map(([key, value]) => ({
        key,
        crate: textAt(value, 'package') ?? key,
        range: textAt(value) ?? textAt(value, 'version'),
      }));
    const declared = [toml.bin].flat().flatMap((bin): Entry[] => {
      const command = textAt(bin, 'name');
      return command ? [{ name: command, file: textAt(bin, 'path') }] : [];
    });
    const found = place
      .filesMatching(/^src\/(?:main|bin\/[^/]+(?:\/main)?)\.rs$/)
      .filter((file) => !declared.some((bin) => bin.file === file))
      .map((file) => ({ name: /bin\/([^/.]+)/.exec(file)?.[1] ?? name ?? '', file }));
    const library = {
      name: inCode(textAt(toml, 'lib', 'name') ?? name ?? ''),
      file: textAt(toml, 'lib', 'path') ?? 'src/lib.rs',
    };
    const hasLibrary = textAt(toml, 'lib', 'path') ?? place.filesMatching(/^src\/lib\.rs$/)[0];
    const scope = toml.workspace ? ' --workspace' : '';
    return {
      name,
      description: textAt(toml, 'package', 'description'),
      isPrivate: valueAt(toml, 'package', 'publish') === false,
      dependencies: keysAt(toml, 'dependencies'),
      commands: uniqueBy([...found, ...declared], (command) => command.name),
      requires: new Map(required.map(({ crate, range = '' }) => [inCode(crate), range])),
      renamed: new Map(required.flatMap(({ key, crate }) => (key === crate ? [] : [[inCode(key), inCode(crate)]]))),
      hasMembers: toml.workspace !== undefined,
      library,
      exports: name && hasLibrary ? [library] : [],
      tool: 'cargo',
      tasks: [`cargo build${scope}`, `cargo test${scope}`],
    };
  },
};

export const cmake: ManifestKind = {
  ecosystem: 'cmake',
  fileName: /^CMakeLists\.txt$/,
  languages: C_FAMILY,
  read(text, place) {
    const project = /^[ \t]*project\s*\(\s*"?([^\s")]+)([^)]*)/im.exec(text);
    const hasTests = /enable_testing|include\s*\(\s*CTest|add_test/i.test(text);
    const programs = captured(text, /^[ \t]*add_executable\s*\(\s*([\w.-]+)\s+(?!ALIAS|IMPORTED)/gim);
    return {
      name: project?.[1]?.includes('$') ? place.folderName : project?.[1],
      description: captured(project?.[2] ?? '', /DESCRIPTION\s+"([^"]+)"/g)[0],
      dependencies: captured(text, /find_package\s*\(\s*(\w+)/gi),
      commands: programs.filter((name) => !/test|bench|example/i.test(name)).map((name) => ({ name })),
      tool: 'cmake',
      tasks: ['cmake -B build', 'cmake --build build', ...(hasTests ? ['ctest --test-dir build'] : [])],
    };
  },
};

export const meson: ManifestKind = {
  ecosystem: 'meson',
  fileName: /^meson\.build$/,
  languages: C_FAMILY,
  read: (text) => ({
    name: captured(text, /^project\(\s*'([^']+)'/gm)[0],
    dependencies: captured(text, /\bdependency\(\s*'([^']+)'/g),
    tool: 'meson',
    tasks: ['meson setup build', 'meson test -C build'],
  }),
};

export const autotools: ManifestKind = {
  ecosystem: 'autotools',
  fileName: /^configure\.ac$/,
  languages: C_FAMILY,
  read: (text) => ({
    name: captured(text, /AC_INIT\(\s*\[?([\w .-]+)/g)[0],
    tool: 'autotools',
    tasks: ['autoreconf -i', './configure', 'make'],
  }),
};

export const make: ManifestKind = {
  ecosystem: 'make',
  fileName: /^(?:GNUm|[Mm])akefile$/,
  languages: [],
  read(text) {
    const targets = captured(text, /^([\w-]+) *:(?!=)/gm);
    return { tool: 'make', tasks: [...(targets.includes('all') ? ['make all'] : []), ...usualTasks('make', targets)] };
  },
};

export const bazel: ManifestKind = {
  ecosystem: 'bazel',
  fileName: /^(?:MODULE\.bazel|WORKSPACE(?:\.bazel)?)$/,
  languages: [],
  read: () => ({ tool: 'bazel', tasks: ['bazel build //...', 'bazel test //...'] }),
};

export const swiftPackage: ManifestKind = {
  ecosystem: 'swift',
  fileName: /^Package\.swift$/,
  languages: ['swift'],
  read: (text) => ({
    name: captured(text, /Package\(\s*name:\s*"([^"]+)"/g)[0],
    dependencies: captured(text, /\.package\([^)]*?url:\s*"[^"]*\/([^"/]+?)(?:\.git)?"/g),
    commands: captured(text, /\.executable(?:Target)?\(\s*name:\s*"([^"]+)"/g).map((name) => ({ name })),
    exports: captured(text, /\.library\(\s*name:\s*"([^"]+)"/g).map((name) => ({ name })),
    tool: 'swift',
    tasks: ['swift build', 'swift test'],
  }),
};

export const zigBuild: ManifestKind = {
  ecosystem: 'zig',
  fileName: /^build\.zig$/,
  languages: ['zig'],
  read: (text, place) => ({
    name: place.folderName,
    dependencies: captured(text, /\.(?:lazyD|d)ependency\(\s*"([^"]+)"/g),
    tool: 'zig',
    tasks: ['zig build', ...usualTasks('zig build', captured(text, /\.step\(\s*"([^"]+)"/g))],
  }),
};

export const cabal: ManifestKind = {
  ecosystem: 'cabal',
  fileName: /\.cabal$/,
  languages: ['haskell'],
  read(text) {
    const library = /^library\b.*(?:\r?\n(?:[ \t].*)?)*/im.exec(text)?.[0] ?? '';
    const listed = (field: string): string =>
      new RegExp(`${field}:([^]*?)(?=\\n\\s*(?:[\\w-]+:|if )|$)`, 'i').exec(library)?.[1] ?? '';
    return {
      name: captured(text, /^name:\s*(\S+)/gim)[0],
      description: captured(text, /^synopsis:\s*(.+)/gim)[0],
      dependencies: captured(listed('build-depends'), /(?:^|,)\s*([A-Za-z][\w-]*)/g),
      commands: captured(text, /^executable\s+(\S+)/gim).map((name) => ({ name })),
      exports: captured(listed('exposed-modules'), /(\b[A-Z][\w.]*)/g).map((name) => ({ name, specifier: name })),
      tool: 'cabal',
      tasks: ['cabal build all', 'cabal test all'],
    };
  },
};
