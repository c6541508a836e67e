import { followProgress } from './progress.js';
import type { ServerKind } from './server-kind.js';

type Row = [key: string, languageId: string, extensions: string, command: string, install: string];

// prettier-ignore
const rows: Row[] = [
  ['KOTLIN', 'kotlin', '.kt .kts', 'kotlin-language-server', 'brew install kotlin-language-server'],
  ['CSHARP', 'csharp', '.cs', 'csharp-ls', 'dotnet tool install -g csharp-ls'],
  ['RUBY', 'ruby', '.rb', 'solargraph stdio', 'gem install solargraph'],
  ['PHP', 'php', '.php', 'intelephense --stdio', 'npm install -g intelephense'],
  ['SWIFT', 'swift', '.swift', 'sourcekit-lsp', 'it comes with the Swift toolchain'],
  ['DART', 'dart', '.dart', 'dart language-server', 'it comes with the Dart SDK'],
  ['LUA', 'lua', '.lua', 'lua-language-server', 'brew install lua-language-server'],
  ['ZIG', 'zig', '.zig', 'zls', 'brew install zls'],
  ['ELIXIR', 'elixir', '.ex .exs', 'elixir-ls', 'brew install elixir-ls'],
  ['SCALA', 'scala', '.scala .sc', 'metals', 'cs install metals'],
  ['HASKELL', 'haskell', '.hs', 'haskell-language-server-wrapper --lsp', 'ghcup install hls'],
  ['OCAML', 'ocaml', '.ml .mli', 'ocamllsp', 'opam install ocaml-lsp-server'],
  ['CLOJURE', 'clojure', '.clj .cljs .cljc', 'clojure-lsp', 'brew install clojure-lsp'],
  ['SVELTE', 'svelte', '.svelte', 'svelteserver --stdio', 'npm install -g svelte-language-server'],
  ['TOML', 'toml', '.toml', 'taplo lsp stdio', 'cargo install taplo-cli --features lsp'],
  ['GRAPHQL', 'graphql', '.graphql .gql', 'graphql-lsp server -m stream', 'npm install -g graphql-language-service-cli'],
  ['TERRAFORM', 'terraform', '.tf', 'terraform-ls serve', 'brew install terraform-ls'],
  ['YAML', 'yaml', '.yaml .yml', 'yaml-language-server --stdio', 'npm install -g yaml-language-server'],
  ['BASH', 'shellscript', '.sh .bash', 'bash-language-server start', 'npm install -g bash-language-server'],
  ['SQL', 'sql', '.sql', 'sql-language-server up --method stdio', 'npm install -g sql-language-server'],
  ['JSON', 'json', '.json .jsonc', 'vscode-json-language-server --stdio', 'npm install -g vscode-langservers-extracted'],
  ['HTML', 'html', '.html .htm', 'vscode-html-language-server --stdio', 'npm install -g vscode-langservers-extracted'],
  ['CSS', 'css', '.css', 'vscode-css-language-server --stdio', 'npm install -g vscode-langservers-extracted'],
];

/** A server of which nothing is known but the protocol. */
export function plainServer(
  facts: Pick<ServerKind, 'name' | 'key' | 'languageIds' | 'command' | 'install'>,
): ServerKind {
  return { ...facts, learnsOfChanges: 'opening', followLoading: followProgress, mayAnswerEarly: true };
}

export function otherServers(): ServerKind[] {
  return rows.map(([key, languageId, extensions, commandLine, install]) => {
    const command = commandLine.split(' ') as ServerKind['command'];
    const languageIds = Object.fromEntries(extensions.split(' ').map((extension) => [extension, languageId]));
    return plainServer({ name: command[0], key, languageIds, command, install });
  });
}
