import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { type ConfigFormat, lineBreakOf, type Settings } from './config-format.js';

// The library's own `modify` is not used: it reformats neighbouring lines, and drops comments beside what it removes.
export const jsoncFormat: ConfigFormat = {
  parse: (text) => getNodeValue(treeOf(withObject(text))) as Settings,

  setFields: (text, path, fields) =>
    Object.entries(fields).reduce((edited, [key, value]) => setValue(edited, [...path, key], value), withObject(text)),

  removeEntry(text, path) {
    const edited = removeProperty(text, path);
    const servers = findNodeAtLocation(treeOf(edited), [path[0]]);
    return servers?.length === '{}'.length ? removeProperty(edited, [path[0]]) : edited;
  },
};

const WHITESPACE_AND_COMMENTS = /^(?:\s|\/\/.*|\/\*[^]*?\*\/)*/;

const skipTrivia = (text: string, offset: number): number =>
  offset + (WHITESPACE_AND_COMMENTS.exec(text.slice(offset))?.[0].length ?? 0);
const endOf = (node: Node): number => node.offset + node.length;
const splice = (text: string, start: number, end: number, insert = ''): string =>
  text.slice(0, start) + insert + text.slice(end);

/** A file that is empty, or holds only comments, stands for an empty object. */
function withObject(text: string): string {
  if (skipTrivia(text, 0) < text.length) return text;
  return [text.trimEnd(), '{}'].filter(Boolean).join(lineBreakOf(text)) + lineBreakOf(text);
}

function treeOf(text: string): Node {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (first)
    throw new Error(`${printParseErrorCode(first.error)} at line ${text.slice(0, first.offset).split('\n').length}`);
  if (tree?.type !== 'object') throw new Error('it does not hold a JSON object');
  return tree;
}

function commaAfter(text: string, node: Node | undefined): number | undefined {
  const next = node && skipTrivia(text, endOf(node));
  return next !== undefined && text[next] === ',' ? next : undefined;
}

function setValue(text: string, path: string[], value: unknown): string {
  const tree = treeOf(text);
  const node = findNodeAtLocation(tree, path);
  if (node) {
    const isSame = JSON.stringify(getNodeValue(node)) === JSON.stringify(value);
    return isSame ? text : splice(text, node.offset, endOf(node), layOut(text, value, path.length));
  }
  const [key, parentPath] = [path.at(-1) ?? '', path.slice(0, -1)];
  const parent = findNodeAtLocation(tree, parentPath);
  if (!parent) return setValue(text, parentPath, { [key]: value });
  if (parent.type !== 'object') throw new Error(`"${parentPath.join('.')}" is not an object`);
  return appendProperty(text, parent, `${JSON.stringify(key)}: ${layOut(text, value, path.length)}`, path.length);
}

function appendProperty(text: string, object: Node, property: string, depth: number): string {
  const last = object.children?.at(-1);
  const closing = endOf(object) - 1;
  const end = text.slice(0, closing).trimEnd().length;
  const line = newLine(text, depth) + property;
  if (!last) return splice(text, end, closing, line + newLine(text, depth - 1));
  if (commaAfter(text, last) !== undefined) return splice(text, end, end, `${line},`);
  return splice(splice(text, end, end, line), endOf(last), endOf(last), ',');
}

function removeProperty(text: string, path: string[]): string {
  const property = findNodeAtLocation(treeOf(text), path)?.parent;
  const object = property?.parent;
  if (!property || !object?.children) return text;
  const ownComma = commaAfter(text, property);
  const earlierComma = commaAfter(text, object.children[object.children.indexOf(property) - 1]);
  let edited = ownComma === undefined ? text : splice(text, ownComma, ownComma + 1);
  // Its line goes too, unless something else is on it. A closing brace may move up, though not into a comment.
  const [before, after] = [edited.slice(0, property.offset), edited.slice(endOf(property))];
  const endsLine = /^[ \t]*\r?\n/.test(after) || (/^[ \t]*\}/.test(after) && !/\/\/.*$/.test(before.trimEnd()));
  edited = (endsLine ? before.trimEnd() : before) + after;
  if (ownComma === undefined && earlierComma !== undefined) edited = splice(edited, earlierComma, earlierComma + 1);
  return edited.slice(0, object.offset) + edited.slice(object.offset).replace(/^\{\s*\}/, '{}');
}

const indentOf = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
const newLine = (text: string, depth: number): string => lineBreakOf(text) + indentOf(text).repeat(depth);
const layOut = (text: string, value: unknown, depth: number): string =>
  JSON.stringify(value, null, indentOf(text)).replaceAll('\n', newLine(text, depth));
