type Attributes = Record<string, string | number | boolean | undefined>;

/** `>` may stay, and `=>` reads better so. */
const escaped = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;').replaceAll('\n', '&#10;');

/** An element of the Tool API's text. Its attributes are escaped and its children are not. */
export function element(name: string, attributes: Attributes, children: string[] = []): string {
  const pairs = Object.entries(attributes).flatMap(([key, value]) =>
    value === undefined ? [] : ` ${key}="${escaped(String(value))}"`,
  );
  const opening = `<${name}${pairs.join('')}`;
  return children.length === 0 ? `${opening}/>` : [`${opening}>`, ...children, `</${name}>`].join('\n');
}
