/** Copies a tree-sitter tree into one typed array. Each call into WebAssembly is dear, so a node gets as few as it can. */
import type { Language, Tree } from 'web-tree-sitter';
import { AFTER, END, FIELD, type FlatNodes, NODE_SIZE, NONE, PARENT, type Span, START, TYPE } from './tree.js';
import type { Vocabulary } from './tree.js';

const TOKEN = 0;
const BRANCH = 1;
const LEAF = 2;
const COMMENT = 3;

const ERROR_TYPE_ID = 0xffff;
const COMMENT_TYPE = /^(\w+_)?comment$|^haddock$/;

export class Flattener {
  readonly vocabulary: Vocabulary;
  readonly #roles: Uint8Array;

  /** `leaves` names the node types whose insides no pass reads. */
  constructor(language: Language, leaves: readonly string[]) {
    const types = [...Array.from(language.types, (type) => type ?? ''), 'ERROR'];
    this.vocabulary = { types: interned(types), fields: interned(Array.from(language.fields, (field) => field ?? '')) };
    this.#roles = Uint8Array.from(types, (type, id) => {
      if (type === 'ERROR') return BRANCH;
      if (!language.nodeTypeIsNamed(id)) return TOKEN;
      if (COMMENT_TYPE.test(type)) return COMMENT;
      return leaves.includes(type) ? LEAF : BRANCH;
    });
  }

  flatten(tree: Tree): FlatNodes {
    const roles = this.#roles;
    const nodes = new Int32Array(tree.rootNode.descendantCount * NODE_SIZE);
    const comments: Span[] = [];
    const cursor = tree.walk();
    let size = 0;
    let parent = NONE;
    do {
      const id = cursor.nodeTypeId;
      const type = id === ERROR_TYPE_ID ? roles.length - 1 : id;
      const role = roles[type];
      if (role === COMMENT) {
        comments.push({ start: cursor.startIndex, end: cursor.endIndex });
      } else if (role !== TOKEN) {
        const at = size++ * NODE_SIZE;
        nodes[at + TYPE] = type;
        nodes[at + FIELD] = cursor.currentFieldId;
        nodes[at + START] = cursor.startIndex;
        nodes[at + END] = cursor.endIndex;
        nodes[at + PARENT] = parent;
        nodes[at + AFTER] = size;
        if (role === BRANCH && cursor.gotoFirstChild()) {
          parent = size - 1;
          continue;
        }
      }
      while (parent !== NONE && !cursor.gotoNextSibling()) {
        cursor.gotoParent();
        nodes[parent * NODE_SIZE + AFTER] = size;
        parent = nodes[parent * NODE_SIZE + PARENT]!;
      }
    } while (parent !== NONE);
    cursor.delete();
    return { nodes: nodes.subarray(0, size * NODE_SIZE), comments };
  }
}

/** Property keys are interned, and V8 compares interned strings with literals by address. */
function interned(names: string[]): string[] {
  return names.map((name) => Object.keys({ [name]: true })[0]!);
}
