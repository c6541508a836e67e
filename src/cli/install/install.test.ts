import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { bundledFile, packageFolder, packageVersion } from '../../platform/package-info.js';
import { runBin } from '../../testing/cli.js';
import { type Files, temporaryFolder } from '../../testing/project.js';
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
  const skillFolders = ['.claude', '.agents', '.config/opencode', '.cursor', '.copilot'].map(
    (host) => `${host}/skills`,
  );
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

test('an installed skill names the CLI and its references by paths that exist', () => {
  const { machine, read } = openHome();
  install(['claude'], {}, machine);
  const skill = read('.claude/skills/code-research/SKILL.md');
  expect(skill).toContain(`\`"${node}" "${args[0]}"\``);
  const links = [...skill.matchAll(/\]\(<?([^)>]+)>?\)/g)].map(([, path]) => path!);
  expect(links.length).toBeGreaterThan(0);
  expect(links.filter((path) => !path.startsWith(packageFolder) || !existsSync(path))).toEqual([]);
});

test("a second install changes nothing, and keeps the chosen toolset and the user's own skill", () => {
  const { machine, read } = openHome({ '.claude/skills/do/SKILL.md': 'mine' });
  install(['claude'], { toolset: 'smart' }, machine);
  expect(install(['claude'], {}, machine)[0]?.text).not.toContain('written');
  expect(JSON.parse(read('.claude.json')).mcpServers['code-research'].args).toEqual([...args, '--toolset', 'smart']);
  expect(uninstall(['claude'], {}, machine)[0]?.text).toContain('kept yours');
  expect(read('.claude/skills/do/SKILL.md')).toBe('mine');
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

  const mac = hostsOn({
    platform: 'darwin',
    homeFolder: '/Users/a',
    variables: { CLAUDE_CONFIG_DIR: '/c', CODEX_HOME: '/x' },
  });
  expect(mac.vscode.configFiles).toEqual(['/Users/a/Library/Application Support/Code/User/mcp.json']);
  expect([mac.claude.configFiles, mac.codex.configFiles]).toEqual([['/c/.claude.json'], ['/x/config.toml']]);
});

const readOurs = (path: string) => readFileSync(join(packageFolder, path), 'utf8');

test("the plugins' skill is the root skill, seen from two folders down", () => {
  const moved = readOurs('SKILL.md')
    .replaceAll('](references/', '](../../references/')
    .replace('>/bin/', '>/../../bin/');
  expect(readOurs('skills/code-research/SKILL.md')).toBe(moved);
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
