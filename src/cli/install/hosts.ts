import { posix, win32 } from 'node:path';

export const HOST_NAMES = [
  'claude',
  'codex',
  'opencode',
  'cursor',
  'vscode',
  'gemini',
  'windsurf',
  'zed',
  'claude-desktop',
] as const;
export type HostName = (typeof HOST_NAMES)[number];

export interface Machine {
  platform: NodeJS.Platform;
  homeFolder: string;
  variables: NodeJS.ProcessEnv;
}

/** Where one agent keeps its user-level settings, and the shape of an MCP entry in them. */
export interface Host {
  title: string;
  /** Exists if the agent has been run on this machine. */
  folder: string;
  /** The first that exists is used, else the last is made. */
  configFiles: string[];
  /** The top-level key that holds MCP servers. */
  serversKey: string;
  /** Absent for an agent that is given no skills. */
  skillsFolder?: string;
  /** The fields that say what to run. Every install sets them. */
  launchFields(command: string[]): Record<string, unknown>;
  /** Set on a new entry only, and the user's to change afterwards. */
  initialFields?: Record<string, unknown>;
  /** What else the user must do. */
  advice?: string;
}

// Codex gives an MCP server only a few of its variables, and those that the entry names.
export const CODEX_VARIABLES = [
  'CODE_RESEARCH_HOME',
  'CODE_RESEARCH_PORT',
  'XDG_CONFIG_HOME',
  'XDG_CACHE_HOME',
  'GH_TOKEN',
  'GITHUB_TOKEN',
  'GITHUB_API_URL',
  'XDG_STATE_HOME',
  'ALLOWED_PATHS',
  'WORKSPACE_ROOT',
  'OCTOCODE_TOKEN',
  'GH_ENTERPRISE_TOKEN',
  'GITHUB_ENTERPRISE_TOKEN',
  'CODE_RESEARCH_CLUSTER_URL',
  'CODE_RESEARCH_CLUSTER_USERNAME',
  'CODE_RESEARCH_CLUSTER_PASSWORD',
  'CODE_RESEARCH_CLUSTER_TOKEN',
  'CODE_RESEARCH_CLUSTER_CA',
  'CODE_RESEARCH_CLUSTER_PREFIX',
  'HTTP_PROXY',
  'HTTPS_PROXY',
  'NO_PROXY',
  'http_proxy',
  'https_proxy',
  'no_proxy',
  'NODE_EXTRA_CA_CERTS',
  'NPM_CONFIG_REGISTRY',
  'NPM_CONFIG_USERCONFIG',
  'NPM_TOKEN',
  'PIP_INDEX_URL',
  'PIP_EXTRA_INDEX_URL',
  'PIP_CONFIG_FILE',
  'UV_DEFAULT_INDEX',
  'UV_INDEX',
  'HF_ENDPOINT',
  'HF_TOKEN',
];

const ADD_SOURCES = 'It may not say which project is open: name yours with "code-research sources add <folder>".';

// Its documentation takes a variable in the entry for the user's consent, so that is left to them.
const PASS_TOKENS =
  'It hides tokens from the server: sign in with "gh auth login", or add "env": {"GH_TOKEN": "$GH_TOKEN"} to the entry.';

const plainFields = ([command, ...args]: string[]): Record<string, unknown> => ({ command, args });
const stdioFields = (command: string[]): Record<string, unknown> => ({ type: 'stdio', ...plainFields(command) });

export function hostsOn({ platform, homeFolder, variables }: Machine): Record<HostName, Host> {
  const { join } = platform === 'win32' ? win32 : posix;
  const xdgConfig = variables.XDG_CONFIG_HOME || join(homeFolder, '.config');
  const applicationData: Partial<Record<NodeJS.Platform, string>> = {
    win32: variables.APPDATA || join(homeFolder, 'AppData', 'Roaming'),
    darwin: join(homeFolder, 'Library', 'Application Support'),
  };
  const claude = variables.CLAUDE_CONFIG_DIR || join(homeFolder, '.claude');
  const codex = variables.CODEX_HOME || join(homeFolder, '.codex');
  const opencode = join(xdgConfig, 'opencode');
  const cursor = join(homeFolder, '.cursor');
  const vscode = join(applicationData[platform] ?? xdgConfig, 'Code', 'User');
  const gemini = join(variables.GEMINI_CLI_HOME || homeFolder, '.gemini');
  const windsurf = join(homeFolder, '.codeium', 'windsurf');
  const zedFolders: Partial<Record<NodeJS.Platform, string>> = {
    win32: join(applicationData.win32!, 'Zed'),
    darwin: join(homeFolder, '.config', 'zed'),
  };
  const zed = zedFolders[platform] ?? join(variables.FLATPAK_XDG_CONFIG_HOME || xdgConfig, 'zed');
  const claudeDesktop = join(applicationData[platform] ?? xdgConfig, 'Claude');
  // Its installer for Windows is a package, which reads its own copy of that folder first.
  const localData = variables.LOCALAPPDATA || join(homeFolder, 'AppData', 'Local');
  const claudePackage = join(localData, 'Packages', 'Claude_pzs8sxrjxfjjc', 'LocalCache', 'Roaming', 'Claude');
  const claudeFolders = platform === 'win32' ? [claudePackage, claudeDesktop] : [claudeDesktop];
  return {
    claude: {
      title: 'Claude Code',
      folder: claude,
      configFiles: [join(variables.CLAUDE_CONFIG_DIR || homeFolder, '.claude.json')],
      serversKey: 'mcpServers',
      skillsFolder: join(claude, 'skills'),
      launchFields: stdioFields,
    },
    codex: {
      title: 'Codex',
      folder: codex,
      configFiles: [join(codex, 'config.toml')],
      serversKey: 'mcp_servers',
      skillsFolder: join(homeFolder, '.agents', 'skills'),
      launchFields: plainFields,
      initialFields: { env_vars: CODEX_VARIABLES },
    },
    opencode: {
      title: 'OpenCode',
      folder: opencode,
      configFiles: [join(opencode, 'opencode.jsonc'), join(opencode, 'opencode.json')],
      serversKey: 'mcp',
      skillsFolder: join(opencode, 'skills'),
      launchFields: (command) => ({ type: 'local', command }),
      initialFields: { enabled: true },
    },
    cursor: {
      title: 'Cursor',
      folder: cursor,
      configFiles: [join(cursor, 'mcp.json')],
      serversKey: 'mcpServers',
      skillsFolder: join(cursor, 'skills'),
      launchFields: stdioFields,
    },
    vscode: {
      title: 'VS Code',
      folder: vscode,
      configFiles: [join(vscode, 'mcp.json')],
      serversKey: 'servers',
      skillsFolder: join(homeFolder, '.copilot', 'skills'),
      launchFields: stdioFields,
    },
    gemini: {
      title: 'Gemini CLI',
      folder: gemini,
      configFiles: [join(gemini, 'settings.json')],
      serversKey: 'mcpServers',
      skillsFolder: join(gemini, 'skills'),
      launchFields: plainFields,
      advice: PASS_TOKENS,
    },
    windsurf: {
      title: 'Windsurf',
      folder: windsurf,
      configFiles: [join(windsurf, 'mcp_config.json')],
      serversKey: 'mcpServers',
      skillsFolder: join(windsurf, 'skills'),
      launchFields: plainFields,
      advice: ADD_SOURCES,
    },
    zed: {
      title: 'Zed',
      folder: zed,
      configFiles: [join(zed, 'settings.json')],
      serversKey: 'context_servers',
      launchFields: plainFields,
    },
    'claude-desktop': {
      title: 'Claude Desktop',
      folder: claudeDesktop,
      configFiles: claudeFolders.map((folder) => join(folder, 'claude_desktop_config.json')),
      serversKey: 'mcpServers',
      launchFields: plainFields,
      advice: ADD_SOURCES,
    },
  };
}
