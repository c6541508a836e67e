import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { readEnvironment } from '../../../src/platform/environment.js';
import { Services } from '../../../src/platform/services.js';
import { dispatch } from '../../../src/registry/dispatch.js';
import { findTool } from '../../../src/tools/catalog.js';
import { type Call, type Shape, shapes } from '../scaling/shapes.js';
import type { BenchInput, Row } from '../suite.js';

const GROWTH = 10;
/** A shorter time is mostly noise, so it counts as this much. */
const FLOOR_MS = 10;

function everyTool(paths: string[]): Call[] {
  const file = paths.findLast((path) => path.startsWith('main.'));
  return [
    ['smart_index', {}],
    ['smart_outline', { file_path: file }],
    ['smart_unfold', { symbol_name: 'caller' }],
    ['smart_search', { query: 'target' }],
    ['smart_callers', { symbol_name: 'target' }],
    ['smart_callees', { symbol_name: 'caller' }],
    ['smart_related_files', { file_path: file }],
    ['explore', { question: 'How does caller reach target?' }],
    ['impact', { symbol_name: 'target' }],
    ['grep_search', { query: 'target' }],
    ['read_file', { path: file }],
    ['localGetFileContent', { path: file, matchString: 'target' }],
    ['localFindFiles', { name: '*.ts' }],
    ['localViewStructure', { recursive: true }],
    ['get_file_tree', {}],
    ['get_repository_ontology', {}],
  ];
}

function write(folder: string, files: Record<string, string>): void {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

function commitAll(cwd: string): void {
  const identity = ['-c', 'user.name=bench', '-c', 'user.email=bench@example.test'];
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Start']])
    execFileSync('git', [...identity, ...args], { cwd, stdio: 'ignore' });
}

/** The CPU time of each call, in this process and its threads. ripgrep's and git's own are not counted. */
async function measure(shape: Shape, size: number, scratch: string, services: Services): Promise<Map<string, number>> {
  const folder = mkdtempSync(join(scratch, 'project-'));
  const files = shape.files(size);
  write(folder, files);
  if (shape.edits) {
    commitAll(folder);
    write(folder, shape.edits(size));
  }
  const times = new Map<string, number>();
  for (const [name, query] of shape.calls?.(size) ?? everyTool(Object.keys(files))) {
    const before = process.cpuUsage();
    const reply = await dispatch(findTool(name)!, query, { services, caller: { isOwner: true, folder }, form: 'text' });
    const { user, system } = process.cpuUsage(before);
    if (reply.errorKind) throw new Error(`${name} failed on ${size} ${shape.name}: ${reply.text}`);
    times.set(name, (user + system) / 1000);
  }
  return times;
}

async function* rowsOf(shape: Shape, showsAll: boolean): AsyncIterable<Row> {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'bench-scaling-')));
  const variables = { ...process.env, CODE_RESEARCH_HOME: join(scratch, 'home'), CODE_RESEARCH_EMBEDDINGS: 'off' };
  const services = new Services(readEnvironment(variables));
  try {
    // The first run pays for loading and compiling.
    await measure(shape, shape.size / GROWTH, scratch, services);
    const small = await measure(shape, shape.size / GROWTH, scratch, services);
    const large = await measure(shape, shape.size, scratch, services);
    const rows = [...large].map(([tool, ms]) => ({
      measure: `${shape.name} (${shape.size}): ${tool}, ${Math.round(ms)} ms`,
      unit: 'times the time of a tenth',
      ours: ms / Math.max(FLOOR_MS, small.get(tool)!),
    }));
    yield* rows.sort((a, b) => b.ours - a.ours).slice(0, showsAll ? undefined : 1);
  } finally {
    await services.close();
    rmSync(scratch, { recursive: true });
  }
}

/**
 * What ten times the input costs, for the tool that grows most. It needs no corpus.
 * `--set shapes=<regex>` picks shapes by name, `--set scale=0.2` shrinks them, and `--set tools=all` shows every tool.
 */
export default async function* scaling({ settings }: BenchInput): AsyncIterable<Row> {
  const wanted = new RegExp(settings.get('shapes') ?? '');
  for (const shape of shapes.filter(({ name }) => wanted.test(name))) {
    const size = shape.size * Number(settings.get('scale') ?? 1);
    yield* rowsOf({ ...shape, size }, settings.get('tools') === 'all');
  }
}
