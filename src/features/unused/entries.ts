// Where running code starts: what manifests name, programs, routes and a library's public surface.
import { posix } from 'node:path';
import { escapeRegex } from '../../files/bounded-regex.js';
import { isUnder, nameOf, parentPath, pathBelow } from '../../files/paths.js';
import type { KeyKind, SymbolRef } from '../../graph/edge.js';
import type { Graph } from '../../graph/graph.js';
import { foldersUp } from '../../graph/model/project.js';
import type { Exposure } from '../../graph/model/reach.js';
import { type FoundManifest, manifestAt, manifestKindOf } from '../../manifests/all.js';
import type { Entry } from '../../manifests/manifest.js';
import { groupBy, remembered } from '../../platform/collections.js';
import type { Pace } from '../../platform/pace.js';
import { Kind, Use } from '../../syntax/uses/facts.js';
import type { Marking } from './marking.js';
import type { CodeFile, Units } from './units.js';

const HANDLER_KINDS: KeyKind[] = ['task', 'hook', 'rpc'];

const withoutExtension = (path: string): string => path.replace(/(?:\.d)?\.\w+$/, '');

const textsIn = (value: unknown): string[] =>
  typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(textsIn);

/** The calls that a file makes when it is loaded, initialisers aside. */
export const callsOnLoad = ({ top }: CodeFile): CodeFile['top']['sites'] =>
  top.sites.filter(({ use, container }) => use === Use.Call && container.kind === Kind.File);

function isProgram(file: CodeFile): boolean {
  const { text, source, units } = file;
  const functions = new Set(
    units.flatMap(({ name, definitions }) => (definitions[0]!.kind === Kind.Function ? name : [])),
  );
  const callsItself = callsOnLoad(file).some(({ name }) => name === 'main' && functions.has(name));
  return text.startsWith('#!') || callsItself || source.rules.reach?.modules?.mainGuard.test(text) === true;
}

export class Entries {
  /** The packages whose manifests name an entry that was found, or that have a program. */
  readonly started = new Set<FoundManifest | undefined>();
  /** The packages whose manifests name an entry that was not found. */
  readonly lost = new Set<FoundManifest>();
  /** The packages that other projects build on. */
  readonly libraries = new Set<FoundManifest | undefined>();
  readonly #manifests = new Map<string, FoundManifest[]>();
  readonly #exposures = new Map<string, Exposure>();

  constructor(
    private readonly graph: Graph,
    private readonly units: Units,
  ) {}

  /** The nearest of its language. */
  manifestOf({ path, source }: CodeFile): FoundManifest | undefined {
    const around = foldersUp(parentPath(path)).flatMap((folder) => this.#manifests.get(folder) ?? []);
    const own = around.filter(({ kind }) => kind.languages.includes(source.uses.language));
    return own.find(({ folder, name }) => folder === own[0]!.folder && name) ?? own[0];
  }

  exposureOf(file: CodeFile): Exposure {
    const { source, path } = file;
    const kind = `${source.rules.languages[0]} ${source.uses.package} ${nameOf(path).startsWith('_') ? path : parentPath(path)}`;
    const find = (): Exposure =>
      source.rules.reach?.exposure(source, this.manifestOf(file), this.graph.project) ?? 'importable';
    return remembered(this.#exposures, kind, find);
  }

  async keepAll(marking: Marking, rootName: string, pace: Pace): Promise<void> {
    const { index, project } = this.graph;
    for (const { path } of index.files()) {
      const manifest = manifestKindOf(path) && manifestAt(path, project.text(path), { files: index.files(), rootName });
      if (manifest) remembered(this.#manifests, manifest.folder, () => []).push(manifest);
      if (pace.isDue) await pace.rest();
    }
    for (const [manifest, files] of groupBy(this.units.files.values(), (file) => this.manifestOf(file))) {
      if (manifest) this.#keepDeclared(manifest, files, marking);
      for (const file of files) {
        this.#keepOwn(file, manifest, marking);
        if (pace.isDue) await pace.rest();
      }
    }
    await this.#keepHandlers(marking, pace);
  }

  /** What a framework runs: routes, tasks and hooks. */
  async #keepHandlers(marking: Marking, pace: Pace): Promise<void> {
    const { keys } = this.graph;
    const routes = (await keys.routes.all(pace)).filter(({ isTest }) => !isTest);
    const keep = (handler: SymbolRef): void => {
      const unit = this.units.of(handler);
      if (unit?.file.standing !== 'judged') return;
      this.start(unit.file, marking);
      // The framework picks among the methods of a class that it is given.
      if (unit.definitions.includes(handler) && handler.kind !== Kind.File) marking.expose(unit);
      else marking.keep(unit);
    };
    for (const route of routes) {
      [route.symbol(), route.handler()].forEach(keep);
      if (pace.isDue) await pace.rest();
    }
    for (const path of new Set(HANDLER_KINDS.flatMap((kind) => keys.pathsWith(kind, 'provides')))) {
      for (const place of keys.inFile(path)) {
        const { kind, side, isGuess, target } = place.fact;
        // One with a target is registered by code, which names the handler and may itself be dead.
        if (side === 'provides' && HANDLER_KINDS.includes(kind) && !isGuess && !target) keep(keys.symbolOf(place));
      }
      if (pace.isDue) await pace.rest();
    }
  }

  #keepOwn(file: CodeFile, manifest: FoundManifest | undefined, marking: Marking): void {
    const { source, standing, top, units, path } = file;
    const { modules, main } = source.rules.reach ?? {};
    if (standing === 'test') return;
    if (standing === 'kept' || !modules || (modules.loadsFolderFile && modules.folderFile.test(path)))
      marking.keep(top);
    if (standing === 'kept') return;
    if (isProgram(file)) this.start(file, marking);
    if (this.exposureOf(file) === 'surface') marking.expose(top);
    for (const unit of units) if (main?.test(unit.name)) marking.keep(unit);
    if (this.exposureOf(file) !== 'importable') return;
    this.libraries.add(manifest);
    if (manifest) this.started.add(manifest);
  }

  start(file: CodeFile, marking: Marking): void {
    marking.keep(file.top);
    if (!file.path.startsWith('scripts/')) this.started.add(this.manifestOf(file));
  }

  #keepDeclared(manifest: FoundManifest, files: CodeFile[], marking: Marking): void {
    const modules = files.filter(({ source, standing }) => source.rules.reach?.modules && standing !== 'test');
    if (modules.length === 0) return;
    const { commands = [], exports = [] } = manifest;
    const entryFiles = textsIn(manifest.subpaths?.exports);
    for (const file of commands.flatMap((entry) => this.#sourcesOf(entry, manifest, modules)))
      this.start(file, marking);
    const entries = [...exports, ...entryFiles.map((file) => ({ name: file, file }))];
    const surface = entries.flatMap((entry) => this.#sourcesOf(entry, manifest, modules));
    if (entryFiles.length > 0 && !surface.some(({ standing }) => standing === 'judged')) this.lost.add(manifest);
    if (entryFiles.length > 0 && !manifest.isPrivate) this.libraries.add(manifest);
    for (const file of surface) {
      this.start(file, marking);
      marking.expose(file.top);
    }
  }

  /** A manifest often names a file that the build makes, whose source has the end of its path in common. */
  #sourcesOf({ file, specifier }: Entry, { folder }: FoundManifest, files: CodeFile[]): CodeFile[] {
    if (specifier) {
      const { source } = files[0]!;
      const module = this.graph.project.modulesOf(source).resolve(specifier, source);
      return [(module.kind === 'module' && module.file && this.units.files.get(module.file)) || []].flat();
    }
    const parts = withoutExtension(posix.normalize(file ?? ''))
      .split('/')
      .filter(Boolean);
    const inside = files.filter(({ path }) => isUnder(path, folder));
    for (let from = 0; from < parts.length; from++) {
      const tail = escapeRegex(parts.slice(from).join('/')).replaceAll('\\*', '.+');
      const pattern = new RegExp(`^(?:[^/]+/)?${tail}(?:/index)?$`);
      const found = inside.filter(
        ({ path, standing }) => standing === 'judged' && pattern.test(withoutExtension(pathBelow(folder, path))),
      );
      if (found.length > 0) return found;
    }
    return [];
  }
}
