import { execFile } from 'node:child_process';
import { accessSync, constants, existsSync, mkdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { hasCluster } from '../../cluster/settings.js';
import { findGitHubToken, HOW_TO_SIGN_IN, webHostOf } from '../../github/settings.js';
import { listLanguageServers, type ServerReport } from '../../lsp/servers/choose.js';
import { bundledFile } from '../../platform/package-info.js';
import type { Services } from '../../platform/services.js';
import { userConfig } from '../../platform/user-config.js';
import { counted } from '../../platform/wording.js';
import { openModel } from '../../search/embeddings/embeddings.js';
import { embeddingSettings } from '../../search/settings.js';
import { storedSources } from '../../sources/stored-sources.js';
import { languages } from '../../languages/all.js';
import type { Application } from '../application.js';

export interface Finding {
  /** `off` is an optional part that is not set up, and no fault. */
  state: 'ok' | 'off' | 'FAILED';
  /** Default: the check's. */
  part?: string;
  detail: string;
}

export interface Check {
  part: string;
  /** What to do if `run` throws. */
  mend: string;
  run(services: Services, app: Application): Promise<Finding | Finding[]> | Finding;
}

const OLDEST_NODE = '20.19';
const MODEL_TIMEOUT_MS = 300_000;
const REINSTALL = 'Install code-research again on this machine, with optional dependencies.';

const ok = (detail: string): Finding => ({ state: 'ok', detail });
const off = (detail: string): Finding => ({ state: 'off', detail });

export const checks: Check[] = [
  {
    part: 'Node.js',
    mend: `Install Node.js ${OLDEST_NODE} or later.`,
    run() {
      const { node } = process.versions;
      if (node.localeCompare(OLDEST_NODE, 'en', { numeric: true }) < 0) throw new Error(`${node} is too old`);
      return ok(`${node} on ${process.platform} ${process.arch}`);
    },
  },
  {
    part: 'ripgrep',
    mend: REINSTALL,
    async run() {
      const { rgPath } = await import('@vscode/ripgrep');
      const { stdout } = await promisify(execFile)(rgPath, ['--version']);
      return ok(stdout.split(/\s+/)[1] ?? stdout);
    },
  },
  {
    part: 'SQLite',
    mend: REINSTALL,
    async run() {
      const { DatabaseSync } = await import('@photostructure/sqlite');
      const database = new DatabaseSync(':memory:');
      const { version } = database.prepare('SELECT sqlite_version() AS version').get() as { version: string };
      database.close();
      return ok(version);
    },
  },
  {
    part: 'parser',
    mend: 'Outlines, ranked search and the call graph do not.',
    async run() {
      const { parserMemory } = await import('../../syntax/grammar.js');
      parserMemory();
      return ok('it can get its memory');
    },
  },
  {
    part: 'grammars',
    mend: 'Other languages still work. Install code-research again, or run "npm run build" in a checkout.',
    async run() {
      const names = new Set(languages.flatMap((language) => ('scan' in language ? [] : language.grammar.name)));
      const broken: string[] = [];
      for (const name of names) {
        await readFile(bundledFile('grammars', `${name}.wasm`))
          .then(WebAssembly.compile)
          .catch(() => broken.push(name));
      }
      if (broken.length > 0) throw new Error(`Missing or damaged: ${broken.join(', ')}`);
      return ok(`${names.size}, for ${languages.length} languages and formats`);
    },
  },
  {
    part: 'config',
    mend: 'Mend the file, or move it away.',
    run(services) {
      const config = services.get(userConfig);
      const missing = storedSources(config).filter(({ path }) => !existsSync(path));
      const advice = missing.map(
        ({ name }) => `; the folder of "${name}" is gone: code-research sources remove ${name}`,
      );
      return ok(`${config.path}${existsSync(config.path) ? '' : ' (not made yet)'}${advice.join('')}`);
    },
  },
  {
    part: 'cache',
    mend: 'Make it writable, or set CODE_RESEARCH_HOME to a folder that is.',
    run({ environment: { cacheFolder } }) {
      mkdirSync(cacheFolder, { recursive: true, mode: 0o700 });
      accessSync(cacheFolder, constants.W_OK);
      return ok(cacheFolder);
    },
  },
  {
    part: 'server',
    mend: 'Until that is mended, each command runs in its own process, which is slower.',
    async run({ environment }, app) {
      if (environment.variables.CODE_RESEARCH_SERVER === 'off')
        return off('CODE_RESEARCH_SERVER is off, so each command runs in its own process.');
      const logs = `logs in ${environment.logFolder}`;
      const running = await app.status();
      if (running) return ok(`${running.version} at ${running.url}, pid ${running.pid}; ${logs}`);
      const { version, url } = await app.start();
      await app.stop({});
      return ok(`${version} started at ${url}, and was stopped again; ${logs}`);
    },
  },
  {
    part: 'embedding model',
    mend: 'Search still works, by words alone. Mend "embedding" in the config, or remove it.',
    async run(services) {
      const settings = embeddingSettings(services);
      if (!settings) return off('Search ranks by words and structure. To add a model, set "embedding" in the config.');
      const signal = AbortSignal.timeout(MODEL_TIMEOUT_MS);
      const model = await openModel(settings, services, signal);
      const [vector] = await model.embed(['test'], signal).finally(() => model.close?.());
      return ok(`${settings.model}, ${vector?.length} dimensions`);
    },
  },
  {
    part: 'cluster',
    mend: 'Local tools do not need it.',
    async run(services) {
      if (!hasCluster(services)) return off('To search an organisation, set CODE_RESEARCH_CLUSTER_URL.');
      const [{ Cluster }, { statusOf }] = await Promise.all([
        import('../../cluster/client.js'),
        import('../../cluster/status.js'),
      ]);
      const { health, repositories = 0 } = await statusOf(
        new Cluster({ services, signal: new AbortController().signal }),
      );
      if (health === 'red') throw new Error('It has lost a shard');
      return ok(`${health}, with ${counted(repositories, 'repository', 'repositories')}`);
    },
  },
  {
    part: 'GitHub token',
    mend: 'Local tools do not need it.',
    async run({ environment }) {
      const token = await findGitHubToken(environment);
      if (!token) return off(`Code search needs one, and other calls get 60 an hour. ${HOW_TO_SIGN_IN}`);
      return ok(
        `for ${webHostOf(environment)}, from ${token.origin}. A server that started without it needs a restart.`,
      );
    },
  },
  {
    part: 'language servers',
    mend: 'Mend "languageServers" in the config.',
    run: async (services) => (await listLanguageServers(services)).map(describeLanguageServer),
  },
];

function describeLanguageServer({ name: part, extensions, path, isBundled, install }: ServerReport): Finding {
  const files = extensions.join(' ');
  if (path)
    return { part, ...ok(isBundled ? `${files}: bundled` : `${files}: ${path}, after "code-research sources trust"`) };
  return isBundled
    ? { part, state: 'FAILED', detail: `Missing. ${REINSTALL}` }
    : { part, ...off(`${files}: ${install}`) };
}
