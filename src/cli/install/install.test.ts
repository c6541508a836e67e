import { existsSync, readdirSync, lstatSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { bundledFile, packageFolder, packageVersion } from '../../platform/package-info.js';
import { runBin } from '../../testing/cli.js';
import { type Files, temporaryFolder, writeFiles } from '../../testing/project.js';
import { CODEX_VARIABLES, HOST_NAMES, hostsOn } from './hosts.js';
import { install, uninstall } from './install.js';

const node = process.execPath;
const args = [bundledFile('code-research.js'), 'mcp'];

function openHome(files: Files = {}) {
  const homeFolder = temporaryFolder(files);
  const variables = { HOME: homeFolder, USERPROFILE: homeFolder, PATH: homeFolder };
  return {
    machine: { platform: 'linux' as const, homeFolder, variables },
    read: (path: string) => readFileSync(join(homeFolder, path), 'utf8'),
    write: (more: Files) => writeFiles(homeFolder, more),
    has: (path: string) => existsSync(join(homeFolder, path)),
    run: (...words: string[]) => runBin(words, { cwd: homeFolder, variables }),
  };
}

test('each agent gets the entry in its own format, and the skills in its own folder', () => {
  const { machine, read, has } = openHome();
  expect(install([...HOST_NAMES], {}, machine).filter(({ isError }) => isError)).toEqual([]);

  const stdio = { 'code-research': { type: 'stdio', command: node, args } };
  expect(JSON.parse(read('.claude.json'))).toEqual({ mcpServers: stdio });
  expect(JSON.parse(read('.cursor/mcp.json'))).toEqual({ mcpServers: stdio });
  expect(JSON.parse(read('.config/Code/User/mcp.json'))).toEqual({ servers: stdio });
  expect(JSON.parse(read('.config/opencode/opencode.json'))).toEqual({
    mcp: { 'code-research': { type: 'local', command: [node, ...args], enabled: true } },
  });
  expect(parse(read('.codex/config.toml'))).toEqual({
    mcp_servers: { 'code-research': { command: node, args, env_vars: CODEX_VARIABLES } },
  });
  const plain = { 'code-research': { command: node, args } };
  for (const file of [
    '.gemini/settings.json',
    '.codeium/windsurf/mcp_config.json',
    '.config/Claude/claude_desktop_config.json',
  ])
    expect(JSON.parse(read(file))).toEqual({ mcpServers: plain });
  expect(JSON.parse(read('.config/zed/settings.json'))).toEqual({ context_servers: plain });
  const skillFolders = [
    '.claude',
    '.agents',
    '.config/opencode',
    '.cursor',
    '.copilot',
    '.gemini',
    '.codeium/windsurf',
  ].map((host) => `${host}/skills`);
  const skills = skillFolders.flatMap((folder) =>
    ['code-research', 'make-plan', 'do'].map((name) => `${folder}/${name}`),
  );
  expect(skills.filter((skill) => !has(`${skill}/SKILL.md`))).toEqual([]);

  uninstall([...HOST_NAMES], {}, machine);
  expect([...skillFolders, '.agents', '.copilot'].filter(has)).toEqual([]);
  expect(has('.claude')).toBe(true);
  expect([read('.claude.json'), read('.codex/config.toml')]).toEqual(['{}\n', '']);
});

test("uninstall leaves the user's skills, and a skills folder that is a link", () => {
  const { machine, has } = openHome({ '.agents/skills/mine/SKILL.md': 'mine', '.claude/settings.json': '{}' });
  symlinkSync(temporaryFolder(), join(machine.homeFolder, '.claude/skills'), 'junction');
  install(['claude', 'codex'], {}, machine);
  expect(uninstall(['claude', 'codex'], {}, machine).filter(({ isError }) => isError)).toEqual([]);
  expect(['.agents/skills/mine/SKILL.md', '.claude/skills', '.claude/skills/do'].map(has)).toEqual([true, true, false]);
});

test('uninstall says that it edited a settings file, not that it removed one', () => {
  const { machine } = openHome();
  install(['claude'], {}, machine);
  const [, settings] = uninstall(['claude'], {}, machine)[0]!.text.split('\n');
  expect(settings).toMatch(/^ {2}edited .*\.claude\.json \(removed mcpServers\.code-research\)$/);
});

test('an installed skill names the CLI by its full path', () => {
  const { machine, read } = openHome();
  install(['claude'], {}, machine);
  const skill = read('.claude/skills/code-research/SKILL.md');
  expect(skill).toContain(`\`"${node}" "${args[0]}"\``);
});

test("a second install changes nothing, and keeps the chosen toolset and the user's own skill", () => {
  const { machine, read } = openHome({ '.claude/skills/do/SKILL.md': 'mine' });
  install(['claude'], { toolset: 'smart' }, machine);
  expect(install(['claude'], {}, machine)[0]?.text).not.toContain('written');
  expect(JSON.parse(read('.claude.json')).mcpServers['code-research'].args).toEqual([...args, '--toolset', 'smart']);
  expect(uninstall(['claude'], {}, machine)[0]?.text).toContain('kept yours');
  expect(read('.claude/skills/do/SKILL.md')).toBe('mine');
});

const SKILL = '.claude/skills/code-research/SKILL.md';
const settingsWith = (entry: object) => JSON.stringify({ mcpServers: { 'code-research': entry } });

test('a skill that the user has edited is kept and named, unless forced', () => {
  const { machine, read, write, has } = openHome();
  install(['claude'], {}, machine);
  const edited = `${read(SKILL)}Always answer in French.\n`;
  write({ [SKILL]: edited });
  for (const act of [install, uninstall])
    expect(act(['claude'], {}, machine)[0]!.text).toMatch(/kept yours .*code-research.SKILL\.md \(you have edited it/);
  expect([read(SKILL), has('.claude/skills/do')]).toEqual([edited, false]);
  uninstall(['claude'], { force: true }, machine);
  expect(has(SKILL)).toBe(false);
});

test('what version 0.2.0 installed is upgraded and uninstalled, but not once it is edited', () => {
  const released = readFileSync(join(packageFolder, 'src/testing/released-skill.txt'), 'utf8');
  const entry = { type: 'stdio', command: '/old/bin/node', args: ['/old/dist/code-research.js', 'mcp'], env: {} };
  const files = { [SKILL]: released, '.claude.json': settingsWith(entry) };
  const [upgraded, removed, edited] = [openHome(files), openHome(files), openHome({ [SKILL]: `${released}Mine.` })];
  install(['claude'], {}, upgraded.machine);
  expect(upgraded.read(SKILL) + upgraded.read('.claude.json')).not.toContain('/old/');
  uninstall(['claude'], {}, removed.machine);
  expect([removed.has(SKILL), removed.read('.claude.json')]).toEqual([false, '{}']);
  install(['claude'], {}, edited.machine);
  expect(edited.read(SKILL)).toBe(`${released}Mine.`);
});

test.each([
  { command: 'npx', args: ['code-research', 'mcp'] },
  { type: 'http', url: 'http://localhost:1987/mcp' },
])("the user's own entry is kept and named, unless forced: %j", (entry) => {
  const { machine, read } = openHome({ '.claude.json': settingsWith(entry) });
  for (const act of [install, uninstall])
    expect(act(['claude'], {}, machine)[0]!.text).toMatch(/kept yours .*\.claude\.json .*install did not write it/);
  expect(read('.claude.json')).toBe(settingsWith(entry));
  install(['claude'], { force: true }, machine);
  expect(JSON.parse(read('.claude.json')).mcpServers['code-research']).toEqual({ type: 'stdio', command: node, args });
});

test('what the user added to our entry survives an upgrade, and keeps it from being removed', () => {
  const ownNode = join(temporaryFolder({ node: '' }), 'node');
  const entry = { type: 'stdio', command: ownNode, args: [...args, '--toolset', 'all', '/code'], env: { A: 'b' } };
  const { machine, read } = openHome({ '.claude.json': settingsWith(entry) });
  install(['claude'], { toolset: 'smart' }, machine);
  expect(uninstall(['claude'], {}, machine)[0]!.text).toContain('you have changed its arguments, env');
  expect(JSON.parse(read('.claude.json')).mcpServers['code-research']).toEqual({
    ...entry,
    args: [...args, '/code', '--toolset', 'smart'],
  });
});

test('a link stays a link, even a dangling one, and a linked skill is left alone', () => {
  const { machine, read, has } = openHome({
    'dotfiles/do/SKILL.md': readOurs('skills/do/SKILL.md'),
    '.claude/skills/a': '',
  });
  const at = (path: string) => join(machine.homeFolder, path);
  symlinkSync('dotfiles/claude.json', at('.claude.json'));
  symlinkSync(at('dotfiles/do'), at('.claude/skills/do'), 'junction');
  install(['claude'], {}, machine);
  expect([lstatSync(at('.claude.json')).isSymbolicLink(), read('dotfiles/claude.json')]).toEqual([
    true,
    expect.stringContaining('code-research'),
  ]);
  uninstall(['claude'], {}, machine);
  expect(read('dotfiles/do/SKILL.md')).toBe(readOurs('skills/do/SKILL.md'));

  const unmounted = { ...machine, variables: { CLAUDE_CONFIG_DIR: at('dotfiles') } };
  symlinkSync(at('drive/claude.json'), at('dotfiles/.claude.json'));
  expect(install(['claude'], {}, unmounted)[0]!.text).toMatch(/untouched: it links into .*drive, which is missing/);
  expect(has('drive')).toBe(false);
});

test('with no name it takes the agents that it finds, and one broken config stops only its own', async () => {
  const { run, read, has } = openHome({
    '.cursor/mcp.json': '{ broken',
    '.config/opencode/opencode.jsonc': '// mine\n{}',
  });
  const { code, stdout, stderr } = await run('install');
  expect(code).toBe(1);
  expect(stderr).toMatch(/Cursor: Left .*mcp\.json untouched: .* at line 1/);
  expect(stdout).toContain('Restart OpenCode');
  expect(read('.config/opencode/opencode.jsonc')).toMatch(/^\/\/ mine\n\{\n {2}"mcp"/);
  expect(['.cursor/skills', '.claude.json', '.config/opencode/opencode.json'].filter(has)).toEqual([]);
});

test('--print, a bad name and a bad toolset write nothing', async () => {
  const { run, machine } = openHome();
  expect((await run('install', 'codex', '--print')).stdout).toContain('[mcp_servers.code-research]');
  expect((await run('install', 'emacs')).stderr).toContain('claude, codex, opencode, cursor, vscode');
  expect((await run('install', 'codex', '--toolset', 'smrt')).stderr).toContain('"smrt" is no toolset');
  expect((await run('install')).stderr).toContain("Found no agent's settings");
  expect(readdirSync(machine.homeFolder)).toEqual([]);
});

test("settings follow each platform's rules, and the agents' own variables", () => {
  const windows = hostsOn({ platform: 'win32', homeFolder: 'C:\\Users\\A B', variables: { APPDATA: 'D:\\Roaming' } });
  expect(windows.vscode.configFiles).toEqual(['D:\\Roaming\\Code\\User\\mcp.json']);
  expect(windows.opencode.configFiles).toContain('C:\\Users\\A B\\.config\\opencode\\opencode.json');
  expect(windows.claude.skillsFolder).toBe('C:\\Users\\A B\\.claude\\skills');

  expect(windows.zed.configFiles).toEqual(['D:\\Roaming\\Zed\\settings.json']);
  expect(windows['claude-desktop'].configFiles).toEqual([
    'C:\\Users\\A B\\AppData\\Local\\Packages\\Claude_pzs8sxrjxfjjc\\LocalCache\\Roaming\\Claude\\claude_desktop_config.json',
    'D:\\Roaming\\Claude\\claude_desktop_config.json',
  ]);

  const mac = hostsOn({
    platform: 'darwin',
    homeFolder: '/Users/a',
    variables: { CLAUDE_CONFIG_DIR: '/c', CODEX_HOME: '/x', GEMINI_CLI_HOME: '/g', XDG_CONFIG_HOME: '/xdg' },
  });
  expect([mac.zed.folder, mac.gemini.folder]).toEqual(['/Users/a/.config/zed', '/g/.gemini']);
  expect(mac.vscode.configFiles).toEqual(['/Users/a/Library/Application Support/Code/User/mcp.json']);
  expect([mac.claude.configFiles, mac.codex.configFiles]).toEqual([['/c/.claude.json'], ['/x/config.toml']]);
});

const readOurs = (path: string) => readFileSync(join(packageFolder, path), 'utf8');

test("the plugins' skill is the root skill, with no link that would leave its folder", () => {
  const skill = readOurs('skills/code-research/SKILL.md');
  expect(skill).toBe(readOurs('SKILL.md').replace(/\nMore: .*\n$/, ''));
  expect(skill).not.toMatch(/\]\(|\.\.\//);
});

test.each(readdirSync(join(packageFolder, 'skills')))('the skill %s has valid front matter', (name) => {
  const header = new RegExp(
    `^---\\nname: ${name}\\ndescription: (?:(?!: ).){1,1024}\\n.*\\nmetadata:\\n  source: code-research\\n---\\n`,
  );
  expect(readOurs(`skills/${name}/SKILL.md`)).toMatch(header);
});

test("the plugin manifests carry the package's version, and start a launcher that exists", () => {
  const [claude, codex] = ['.claude-plugin', '.codex-plugin'].map((folder) =>
    JSON.parse(readOurs(`${folder}/plugin.json`)),
  );
  expect([claude.version, codex.version]).toEqual([packageVersion, packageVersion]);
  const codexEntry = JSON.parse(readOurs(codex.mcpServers)).mcpServers['code-research'];
  expect(codexEntry.env_vars).toEqual(CODEX_VARIABLES);
  for (const { args } of [claude.mcpServers['code-research'], codexEntry]) {
    expect(readOurs(args[0].replace('${CLAUDE_PLUGIN_ROOT}', '.'))).toMatch(/^#!\/usr\/bin\/env node/);
  }
});
