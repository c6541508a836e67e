// Uses that a removal or a move leaves with nothing to refer to.
import { type Doubt, type Edge, edgeAt } from '../../graph/edge.js';
import type { Graph } from '../../graph/graph.js';
import { type Definition, nameIn, type Site, type SourceFile } from '../../graph/model/source-file.js';
import { optionsOf } from '../../graph/model/values.js';
import { subjectOf } from '../../graph/resolve/sites.js';
import { languageOf } from '../../languages/all.js';
import { type Expr, Field, Kind, Op, Use } from '../../syntax/uses/facts.js';
import { parentPath, stemOf } from '../../files/paths.js';

interface Dangling {
  site: Site;
  why?: Doubt;
}

/** `path` is the file that the symbol was in, and the edges end at its top level. */
export function danglingUses(graph: Graph, qualifiedName: string, path: string): Edge[] {
  const [name = '', holder] = qualifiedName.split('.').reverse();
  const old = graph.project.file(path);
  const files = graph.project.filesMentioning(name, old?.rules);
  const judge = (site: Site): Dangling[] => {
    const { status } = graph.usages.resolve(site);
    if (status === 'resolved' || status === 'ambiguous' || site.use === Use.Write) return [];
    return holder ? asMember(graph, site, holder, path) : asTopLevel(graph, site, path);
  };
  const uses = files.flatMap((file) => file.sitesNamed(name).flatMap(judge));
  const renamed = uses.flatMap(({ site }) => (site.use === Use.Import ? usesUnderAlias(site) : []));
  const top = graph.symbols.at(path);
  return [...uses, ...renamed].map(({ site, why }) =>
    edgeAt(site.isWrittenAsCall ? 'call' : 'reference', site, top, why),
  );
}

/** The member of a base type that the calls of a removed override now reach. */
export function inheritedInstead(graph: Graph, qualifiedName: string, path: string): Definition | undefined {
  const [name = '', holder] = qualifiedName.split('.').reverse();
  const bases = holder ? graph.definitions(holder, path).flatMap((type) => graph.hierarchy.ancestors(type)) : [];
  return bases.flatMap((base) => base.children(name))[0];
}

function usesUnderAlias({ file, name, line }: Site): Dangling[] {
  const isRename = (alias: Definition): boolean =>
    alias.line === line && alias.name !== name && nameIn(file, alias.get(Field.Type)) === name;
  const aliases = file.definitions(Kind.Alias).filter(isRename);
  return aliases.flatMap((alias) => file.sitesNamed(alias.name).map((site) => ({ site })));
}

function asMember(graph: Graph, site: Site, holderName: string, path: string): Dangling[] {
  const { file } = site;
  const subject = subjectOf(site);
  const holders = graph.definitions(holderName).filter(({ kind }) => kind === Kind.Type);
  const nearest = [holders.filter((each) => each.path === path), holders].find((some) => some.length > 0) ?? [];
  const isHolder = (type: Definition): boolean => nearest.some((each) => graph.hierarchy.isSubtype(type, each));
  const isUnknown = graph.usages.resolve(site).status === 'unknown';
  if (file.op(subject) !== Op.Member) {
    const around = site.enclosing && graph.hierarchy.holderOf(site.enclosing);
    return isUnknown && around && isHolder(around) ? [{ site }] : [];
  }
  const types = optionsOf(graph.evaluator.value(file, file.b(subject))).flatMap((value) =>
    value.kind === 'instance' ? [value.definition] : value.kind === 'named' ? value.definitions : [],
  );
  if (types.some(isHolder)) return [{ site }];
  const isTied = file.path === path || file.mentions(holderName);
  return isUnknown && types.length === 0 && isTied ? [{ site, why: 'unknown receiver' }] : [];
}

function asTopLevel(graph: Graph, site: Site, path: string): Dangling[] {
  const { file } = site;
  const subject = subjectOf(site);
  const { status } = graph.usages.resolve(site);
  if (status === 'local') return [];
  if (file.op(subject) === Op.Member && site.use !== Use.Import) {
    const qualifiers = optionsOf(graph.evaluator.value(file, file.b(subject)));
    const isItsModule = qualifiers.some((value) =>
      value.kind === 'namespace' ? value.folder === parentPath(path) : value.kind === 'module' && value.path === path,
    );
    return isItsModule || (nameIn(file, file.b(subject)) === stemOf(path) && !graph.project.has(path))
      ? [{ site }]
      : [];
  }
  // A name that nothing declares passes for a global of the platform; one that is imported from a library is one.
  const isImported = site.use === Use.Import || file.definitionsNamed(site.name).length > 0;
  if (isImported && status === 'external') return [];
  const isNeighbour = file.uses.package !== undefined && parentPath(file.path) === parentPath(path);
  if (file.path === path || isNeighbour || importsFile(graph, file, path)) return [{ site }];
  return status === 'unknown' ? [{ site, why: 'unresolved import' }] : [];
}

function lastSegmentOf(specifier: string): string | undefined {
  return specifier
    .replace(/(?:\/index)?\.(?:[cm]?[jt]sx?|h|hpp|vue|svelte)$/, '')
    .split(/[/.:]/)
    .at(-1);
}

/** Directly, or through a file that may export it again. */
function importsFile(graph: Graph, importer: SourceFile, path: string): boolean {
  const through = graph.imports.imports(importer).files.map(({ file }) => file);
  return [importer, ...through].some((file) => importsDirectly(graph, file, path));
}

function importsDirectly(graph: Graph, importer: SourceFile, path: string): boolean {
  const { files, unresolved } = graph.imports.imports(importer);
  return files.some(({ file }) => file.path === path) || unresolved.map(lastSegmentOf).includes(stemOf(path));
}

export interface BrokenImport {
  path: string;
  line: number;
  /** The file that is gone. */
  imported: string;
}

/** Imports that still name one of the files that were deleted or renamed. */
export function brokenImports({ project, evaluator }: Graph, paths: string[]): BrokenImport[] {
  const gone = paths.filter((path) => !project.has(path) && languageOf(path));
  return gone.flatMap((imported) => {
    const stem = stemOf(imported);
    return project.filesMentioning(stem).flatMap((file) => {
      const isBroken = (expr: Expr): boolean =>
        lastSegmentOf(file.name(file.a(expr))) === stem && evaluator.evaluate(file, expr).kind === 'unknown';
      const broken = file.expressions(Op.Module).find(isBroken);
      return broken === undefined ? [] : [{ path: file.path, line: file.b(broken), imported }];
    });
  });
}
