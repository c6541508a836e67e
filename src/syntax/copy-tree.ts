// Copies a parse tree out of WebAssembly memory. Walking it through web-tree-sitter's cursor costs as much as the
// parse; reading the structs takes a tenth of that. The offsets are those of tree-sitter's subtree.h and parser.h on
// wasm32, so web-tree-sitter is pinned, and a test compares the copy with the cursor's view for every grammar.
import type { Language, Tree } from 'web-tree-sitter';
import { type NodeSort, SyntaxNode } from './syntax-node.js';

/** Deeper nodes keep their range and lose their children, so that no recursive reader overflows the stack. */
const MAX_DEPTH = 1000;

const SUBTREE_BYTES = 8;
const ERROR_SYMBOL = 0xffff;
const HEAP = { padding: 4, paddingRows: 8, size: 16, rows: 20, children: 36, symbol: 40, flags: 44, production: 66 };
const INLINE = { symbol: 1, paddingRows: 5, padding: 6, size: 7 };
const GRAMMAR = { fieldCount: 32, aliasStride: 36, fieldSlices: 64, fieldEntries: 68, aliases: 84 };
const VISIBLE = 1;
const EXTRA = 4;

/** Property keys are interned, and V8 compares an interned string with a literal by its address. */
const interned = (name: string): string => Object.keys({ [name]: true })[0]!;

function sortOf(language: Language, symbol: number): NodeSort {
  if (!language.nodeTypeIsNamed(symbol)) return 'token';
  return /comment$|^haddock$/.test(language.types[symbol] ?? '') ? 'comment' : 'code';
}

export class TreeCopier {
  /** In the last copy, the first line at which a node lost its children. */
  tooDeepAt?: number;
  readonly #types: string[];
  readonly #sorts: NodeSort[];
  readonly #roles: (string | undefined)[];
  readonly #hasFields: boolean;
  readonly #aliasStride: number;
  readonly #aliases: number;
  readonly #fieldSlices: number;
  readonly #fieldEntries: number;
  #view: DataView;
  /** The newest child of the node being filled. */
  #last: SyntaxNode | undefined;

  /** `memory` is the one given to `Parser.init({ wasmMemory })`. */
  constructor(
    private readonly memory: WebAssembly.Memory,
    language: Language,
  ) {
    const view = (this.#view = new DataView(memory.buffer));
    const address = (language as unknown as [number])[0];
    this.#types = Array.from(language.types, (type) => interned(type ?? ''));
    this.#sorts = this.#types.map((_, symbol) => sortOf(language, symbol));
    this.#roles = language.fields.map((field) => (field ? interned(field) : undefined));
    this.#hasFields = view.getUint32(address + GRAMMAR.fieldCount, true) > 0;
    this.#aliasStride = view.getUint16(address + GRAMMAR.aliasStride, true);
    this.#aliases = view.getUint32(address + GRAMMAR.aliases, true);
    this.#fieldSlices = view.getUint32(address + GRAMMAR.fieldSlices, true);
    this.#fieldEntries = view.getUint32(address + GRAMMAR.fieldEntries, true);
  }

  /** The nodes read their text from `source`, which has the same offsets as what was parsed. */
  copy(tree: Tree, source: string): SyntaxNode {
    const { id, type, startIndex, endIndex, startPosition, endPosition } = tree.rootNode;
    const [line, endLine] = [startPosition.row + 1, endPosition.row + 1];
    const root = new SyntaxNode(source, undefined, type, undefined, 'code', startIndex, endIndex, line, endLine);
    // The buffer is replaced whenever the memory grows.
    this.#view = new DataView(this.memory.buffer);
    this.tooDeepAt = undefined;
    const subtree = this.#view.getUint32(id, true);
    if ((subtree & 1) === 0) this.#copyChildren(subtree, root, undefined, 0, 1, 0);
    this.#last = undefined;
    return root;
  }

  /** Hidden subtrees melt into `parent` and hand their `role` down. `byte` and `line` precede the padding. */
  #copyChildren(
    subtree: number,
    parent: SyntaxNode,
    role: string | undefined,
    byte: number,
    line: number,
    depth: number,
  ): void {
    const view = this.#view;
    const count = view.getUint32(subtree + HEAP.children, true);
    if (count === 0) return;
    if (depth > MAX_DEPTH) return void (this.tooDeepAt ??= line);
    const production = view.getUint16(subtree + HEAP.production, true);
    let position = 0;
    for (let slot = subtree - count * SUBTREE_BYTES; slot < subtree; slot += SUBTREE_BYTES) {
      const child = view.getUint32(slot, true);
      const isInline = (child & 1) === 1;
      const flags = isInline ? child >> 1 : view.getUint8(child + HEAP.flags);
      const start =
        byte + (isInline ? view.getUint8(slot + INLINE.padding) : view.getUint32(child + HEAP.padding, true));
      const end = start + (isInline ? view.getUint8(slot + INLINE.size) : view.getUint32(child + HEAP.size, true));
      const startLine =
        line +
        (isInline ? view.getUint8(slot + INLINE.paddingRows) & 15 : view.getUint32(child + HEAP.paddingRows, true));
      const endLine = isInline ? startLine : startLine + view.getUint32(child + HEAP.rows, true);

      let childRole = flags & EXTRA ? undefined : role;
      let alias = 0;
      if (!(flags & EXTRA) && production !== 0) {
        childRole = this.#roleAt(production, position) ?? role;
        alias = this.#aliases && view.getUint16(this.#aliases + 2 * (production * this.#aliasStride + position), true);
        position++;
      }

      if (alias || flags & VISIBLE) {
        const symbol =
          alias || (isInline ? view.getUint8(slot + INLINE.symbol) : view.getUint16(child + HEAP.symbol, true));
        const type = symbol === ERROR_SYMBOL ? 'ERROR' : this.#types[symbol]!;
        const sort = symbol === ERROR_SYMBOL ? 'code' : this.#sorts[symbol]!;
        const node = new SyntaxNode(
          parent.source,
          parent,
          type,
          childRole,
          sort,
          start >> 1,
          end >> 1,
          startLine,
          endLine,
        );
        if (parent.first && this.#last) this.#last.next = node;
        else parent.first = node;
        if (!isInline) this.#copyChildren(child, node, undefined, byte, line, depth + 1);
        this.#last = node;
      } else if (!isInline) {
        this.#copyChildren(child, parent, childRole, byte, line, depth + 1);
      }
      byte = end;
      line = endLine;
    }
  }

  #roleAt(production: number, position: number): string | undefined {
    if (!this.#hasFields) return undefined;
    const view = this.#view;
    const slice = this.#fieldSlices + 4 * production;
    const first = this.#fieldEntries + 4 * view.getUint16(slice, true);
    const end = first + 4 * view.getUint16(slice + 2, true);
    for (let entry = first; entry < end; entry += 4) {
      const isInherited = view.getUint8(entry + 3) !== 0;
      if (view.getUint8(entry + 2) === position && !isInherited) return this.#roles[view.getUint16(entry, true)];
    }
    return undefined;
  }
}
