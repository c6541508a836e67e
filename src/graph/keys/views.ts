// A template provides the `view` keys that its path ends in, such as `blog/post.html` and `views/notes/_form.erb`.
import { nameOf } from '../../files/paths.js';
import { groupBy } from '../../platform/collections.js';
import type { Graph } from '../graph.js';
import type { KeyPlace } from './keys.js';

const TEMPLATE = /\.(?:html?|xml|txt|erb|blade\.php|cshtml|j2|jinja2?|djhtml)$/;

/** Rails picks the format, so `show.html.erb` and `show.text.erb` are both `show.erb`. */
const withoutFormat = (path: string): string => path.replace(/\.[^/]*\.erb$/, '.erb');

/** The shortest first. */
export function viewNamesOf(address: string): string[] {
  const parts = TEMPLATE.test(address) ? withoutFormat(address.replace(/.*::/, '')).split('/') : [];
  return parts.map((_, at) => parts.slice(-at - 1).join('/'));
}

export class Views {
  #byName?: Map<string, string[]>;

  constructor(private readonly graph: Graph) {}

  /** Each belongs to its file's top level. */
  in(path: string): KeyPlace[] {
    return viewNamesOf(path).map((name) => ({ path, name, fact: { kind: 'view', side: 'provides', name, line: 0 } }));
  }

  named(name: string): KeyPlace[] {
    if (!TEMPLATE.test(name)) return [];
    const { index } = this.graph;
    this.#byName ??= groupBy(
      index.files().flatMap((file) => (TEMPLATE.test(file.path) ? index.addressOf(file) : [])),
      (path) => viewNamesOf(path)[0]!,
    );
    return (this.#byName.get(nameOf(name)) ?? []).flatMap((path) => this.in(path).filter((each) => each.name === name));
  }
}
