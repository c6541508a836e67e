/** A grammar that a project adds in its config. Only its WebAssembly runs, and none of the project's JavaScript. */
import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Query, Tree } from 'web-tree-sitter';
import { isCredentialPath } from '../files/credential-files.js';
import type { GrammarConfig } from '../files/listing/project-config.js';
import { pathWithin } from '../files/location.js';
import { readText } from '../files/text.js';
import { codeOf } from '../platform/errors.js';
import { signatureOf } from './describe.js';
import type { SymbolKind } from './facts.js';
import { Grammar } from './grammar.js';
import { entryOf, type Outline, type Rule } from './language.js';
import type { SyntaxNode } from './syntax-node.js';

const MAX_FILE_BYTES = 32 * 2 ** 20;

/** By capture, and by the word in a node type's name. `@definition.class`, as in tree-sitter's tags.scm, works too. */
const KINDS: Record<string, SymbolKind> = {
  func: 'function',
  function: 'function',
  const_func: 'function',
  procedure: 'function',
  method: 'method',
  constructor: 'constructor' as const,
  macro: 'macro',
  cls: 'class',
  class: 'class',
  contract: 'class',
  library: 'class',
  iface: 'interface',
  interface: 'interface',
  struct: 'struct',
  struct_def: 'struct',
  trait: 'trait',
  trait_def: 'trait',
  mixin_def: 'trait',
  impl_def: 'impl',
  enm: 'enum',
  enum: 'enum',
  tdef: 'type',
  type: 'type',
  module: 'module',
  const_var: 'constant',
  constant: 'constant',
};

/** The link section of a module that asks for memory and nothing else: one subsection of five LEB128 numbers. */
const PLAIN_LINK_SECTION = /^01(?:(?:[89a-f].)*[0-7].){5}$/;

export interface GrammarFiles {
  wasm: string;
  query?: string;
  /** Changes when either file does. */
  version: string;
}

function fileInside(root: string, path: string): string {
  const real = realpathSync(resolve(root, path));
  const relative = pathWithin(root, real);
  if (relative === undefined || isCredentialPath(relative)) throw new Error(`${path} is not a file of the project`);
  const stats = statSync(real);
  if (!stats.isFile() || stats.size > MAX_FILE_BYTES) throw new Error(`${path} is not a plain file of at most 32 MiB`);
  return real;
}

function wasmOfPackage(root: string, name: string, id: string): string {
  const folder = join('node_modules', name);
  if (pathWithin(root, realpathSync(join(root, folder))) === undefined)
    throw new Error(`${name} is outside the project`);
  const files = readdirSync(join(root, folder)).filter((file) => file.endsWith('.wasm'));
  const file = files.find((candidate) => candidate.endsWith(`-${id}.wasm`)) ?? files[0];
  if (!file)
    throw new Error(`${name} has no .wasm file; build one with "tree-sitter build --wasm" and name it in "wasm"`);
  return join(folder, file);
}

function queryIfPresent(root: string, path: string | undefined): string | undefined {
  try {
    return path && fileInside(root, path);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}

export function findGrammarFiles(root: string, id: string, config: GrammarConfig): GrammarFiles {
  const wasm = fileInside(root, config.wasm ?? wasmOfPackage(root, config.package ?? '', id));
  const query = queryIfPresent(root, config.query);
  const stamps = [wasm, query].map((file) => file && `${file} ${statSync(file).ctimeMs}`);
  return { wasm, query, version: stamps.join() };
}

/** Emscripten's loader evaluates JavaScript that a module embeds, and opens the libraries that it names. */
function refuseUnlessPlain(module: WebAssembly.Module): void {
  const hasScript = WebAssembly.Module.exports(module).some(({ name }) => /em_(asm|js)/.test(name));
  const [link = new ArrayBuffer(0)] = WebAssembly.Module.customSections(module, 'dylink.0');
  if (hasScript) throw new Error('it embeds JavaScript');
  if (!PLAIN_LINK_SECTION.test(Buffer.from(link).toString('hex'))) {
    throw new Error('it is not a self-contained grammar; rebuild it with a current "tree-sitter build --wasm"');
  }
}

export class ProjectGrammar {
  private constructor(
    readonly grammar: Grammar,
    private readonly query: Query | undefined,
  ) {}

  static async load({ wasm, query }: GrammarFiles): Promise<ProjectGrammar> {
    const module = await WebAssembly.compile(readFileSync(wasm));
    refuseUnlessPlain(module);
    const grammar = await Grammar.load(module);
    return new ProjectGrammar(grammar, query ? grammar.query(readText(query) ?? '') : undefined);
  }

  /** The rules for one tree: what the query captures in it, or else what the names of the node types suggest. */
  definitionsFor(tree: Tree): Outline['definitions'] {
    return this.query ? capturedDefinitions(this.query, tree) : guessedDefinitions(this.grammar.language.types);
  }

  /** The text of each `@imp` capture. */
  importsIn(tree: Tree): string[] {
    const captures = this.query?.captureNames.includes('imp') ? this.query.captures(tree.rootNode) : [];
    return captures.filter(({ name }) => name === 'imp').map(({ node }) => signatureOf(node.text));
  }
}

function guessedDefinitions(types: string[]): Record<string, Rule> {
  const rules = types.flatMap((type) => {
    const kind = entryOf(KINDS, /([a-z]+)_(?:definition|declaration|item|statement)$/.exec(type)?.[1]);
    return kind ? [[type, kind] as const] : [];
  });
  return Object.fromEntries(rules);
}

function capturedDefinitions(query: Query, tree: Tree): Record<string, Rule> {
  const captured = new Map<string, { kind: SymbolKind; nameStart: number; nameEnd: number }>();
  const exportSpans = new Set<string>();
  const isInExport = (node: SyntaxNode | undefined): boolean => {
    for (let holder = node; holder; holder = holder.parent) {
      if (exportSpans.has(`${holder.start} ${holder.end}`)) return true;
    }
    return false;
  };
  const rule: Rule = (node) => {
    const found = captured.get(`${node.type} ${node.start} ${node.end}`);
    if (!found) return undefined;
    const nameNode = nodeSpanning(node, found.nameStart, found.nameEnd);
    return {
      kind: found.kind,
      nameNode,
      exported: query.captureNames.includes('exp') ? isInExport(nameNode ?? node) : undefined,
    };
  };
  const rules = new Map<string, Rule>();
  for (const { captures } of query.matches(tree.rootNode)) {
    const name = captures.find((capture) => capture.name === 'name')?.node;
    for (const { name: label, node } of captures) {
      if (label === 'exp') exportSpans.add(`${node.startIndex} ${node.endIndex}`);
      const kind = entryOf(KINDS, label.replace('definition.', ''));
      if (!kind || !name) continue;
      captured.set(`${node.type} ${node.startIndex} ${node.endIndex}`, {
        kind,
        nameStart: name.startIndex,
        nameEnd: name.endIndex,
      });
      rules.set(node.type, rule);
    }
  }
  return Object.fromEntries(rules);
}

function nodeSpanning(top: SyntaxNode, start: number, end: number): SyntaxNode | undefined {
  let node: SyntaxNode | undefined = top;
  while (node && (node.start !== start || node.end !== end))
    node = node.start <= start && node.end >= end ? node.first : node.next;
  return node;
}
