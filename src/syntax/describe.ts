/** The texts that stand for a definition in an outline: its signature and the first line of its documentation. */

const MAX_SIGNATURE = 200;
const MAX_DOC = 160;

/** Enough source to fill a signature, however it is indented. */
export const SIGNATURE_SOURCE = 1500;

const COMMENT_MARKS = /^\s*(?:\/\/[/!]*|\/\*+!?|\*+(?!\/)|#+|--+ ?[|^]?|\{-+ ?\|?|=begin)|(?:\*+\/|-\})\s*$/g;
const DOC_TAGS = /<\/?(?:summary|para|p|remarks)>|^\s*[@\\]brief\b/g;
const DIRECTIVE =
  /^(?:eslint-|prettier-|biome-|@|go:|nolint|noqa|type:|pylint:|rubocop:|shellcheck |MARK:|#?(?:end)?region\b|<inheritdoc|!\/)/;

export function shorten(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

export function signatureOf(code: string): string {
  const oneLine = code
    .replace(
      /([([]) *\r?\n\s*|,?\s*\n\s*([)\]])|\s\s+|[^\S ]/g,
      (_, open?: string, close?: string) => open ?? close ?? ' ',
    )
    .trim();
  return shorten(oneLine.replace(/ ?(?:=>|[{:;=,\\])$/, ''), MAX_SIGNATURE);
}

/** The first line of a comment or docstring that says something. */
export function firstDocLine(documentation: string): string | undefined {
  for (const line of documentation.slice(0, SIGNATURE_SOURCE).split('\n', 12)) {
    const text = line.replace(COMMENT_MARKS, '').replace(DOC_TAGS, '').trim();
    if (/\p{L}/u.test(text) && !DIRECTIVE.test(text)) return shorten(text, MAX_DOC);
  }
  return undefined;
}
