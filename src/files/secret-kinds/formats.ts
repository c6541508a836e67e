/** How a file writes its values. One without quotes is a literal in settings, an expression in code, either in prose. */
export type Format = 'code' | 'shell' | 'yaml' | 'settings' | 'table' | 'translation' | 'prose';

const COPY_SUFFIX = /(?:\.(?:example|sample|template|tmpl|tpl|dist|local|dev|prod|in|j2|erb|bak|old|orig)|~)+$/i;
const TRANSLATION_FILE =
  /(?:^|\/)(?:locales?|i18n|l10n|lang|translations?)\/(?:.*[/.])?(?:[a-z]{2}|[a-z]{2,3}(?:[-_][A-Za-z]{2,10}){1,3})[/.]|\.(?:pot?|xli?ff?|arb)$/;
const CODE_EXTENSIONS = `[cm]?[jt]sx?|json[c5l]?|ipynb|py[iw]?|go|rs|java|kts?|scala|groovy|gradle|cs|fs|vb|swift|mm?|dart|[ch](?:pp|xx)?|cc|hh
  |rb|rake|php|p[lm]|lua|exs?|erl|hs|ml|clj[sc]?|r|jl|zig|nix|sol|sql|tf|hcl|proto|graphql|vue|svelte|astro|html?|s?css|less|svg|map|ps1`;

const FILES: [Format, RegExp][] = [
  ['code', new RegExp(`\\.(?:${CODE_EXTENSIONS.replace(/\s/g, '')})$`, 'i')],
  ['yaml', /\.ya?ml$/i],
  ['table', /\.[ct]sv$/i],
  [
    'shell',
    /\.(?:(?:ba|z|k)?sh|fish|bat|cmd|mk)$|^(?:docker|container|make|just|proc)file|^\.(?:\w*shrc|\w*profile)$/i,
  ],
  ['settings', /\.(?:ini|cfg|co?nf|config|properties|toml|service|vars|xcconfig)$|^(?:\.?\w*rc|config)$|env(?:$|\.)/i],
];

/** A reply's strings are judged one by one, and most are of one file. */
let last: { path: string; format: Format } | undefined;

export function formatOf(path = ''): Format {
  if (last?.path !== path) last = { path, format: formatByName(path) };
  return last.format;
}

function formatByName(path: string): Format {
  const slashed = path.replaceAll('\\', '/');
  if (TRANSLATION_FILE.test(slashed)) return 'translation';
  const name = slashed.slice(slashed.lastIndexOf('/') + 1).replace(COPY_SUFFIX, '');
  return FILES.find(([, pattern]) => pattern.test(name))?.[0] ?? 'prose';
}

export const holdsSettings = (format: Format): boolean =>
  format === 'yaml' || format === 'settings' || format === 'shell';
