// The table `routes` against what each application publishes: `--set <corpus>=<file>` names its OpenAPI document, or
// a listing with a method and a path on each line. `--set <corpus>.base=/api` is put before the document's paths.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { load } from 'js-yaml';
import { patternSegments } from '../../../src/graph/keys/urls.js';
import { startProduct } from '../product.js';
import type { BenchInput, Row } from '../suite.js';

const METHOD = /^(?:get|post|put|patch|delete|head|options)$/;
const PAGE = 1000;

/** Parameters lose their names, since a document spells them in its own way. */
const keyOf = (method: string, pattern: string): string =>
  `${method.toUpperCase()} /${patternSegments(pattern).join('/').replaceAll('{*}', '{}')}`;

function published(path: string, base: string | undefined): string[] {
  const text = readFileSync(path, 'utf8').replace(/^\uFEFF/, '');
  if (!/\.(?:json|ya?ml)$/.test(path))
    return [...text.matchAll(/^([A-Z]+) +(\S+)/gm)].map((line) => keyOf(line[1]!, line[2]!));
  const { basePath = '', paths } = load(text, { json: true }) as { basePath?: string; paths: Record<string, object> };
  return Object.entries(paths).flatMap(([pattern, operations]) =>
    Object.keys(operations).flatMap((method) =>
      METHOD.test(method) ? keyOf(method, (base ?? basePath) + pattern) : [],
    ),
  );
}

async function routesIn(folder: string): Promise<[key: string, place: string][]> {
  const product = await startProduct(folder);
  const found: [string, string][] = [];
  try {
    await product.data('smart_index', {});
    for (let page: [string, string, string][] | undefined; page?.length !== 0;) {
      const statement = `SELECT method, pattern, path || ':' || line FROM routes WHERE role = 'source' ORDER BY 3, 2, 1 LIMIT ${PAGE} OFFSET ${found.length}`;
      ({ rows: page } = await product.data<{ rows: [string, string, string][] }>('query_artifact_metadata', {
        statement,
      }));
      for (const [method, pattern, place] of page) found.push([keyOf(method, pattern), place]);
    }
  } finally {
    await product.stop();
  }
  return found;
}

export default async function* routes({ corpora, settings }: BenchInput): AsyncIterable<Row> {
  for (const [corpus, folder] of corpora) {
    const truthFile = settings.get(corpus);
    if (!truthFile) continue;
    const truth = new Set(published(resolve(folder, truthFile), settings.get(`${corpus}.base`)));
    const ours = new Map(await routesIn(folder));
    const forAny = (key: string): string => key.replace(/^\w+/, 'ANY');
    const anyMethod = new Set([...truth].map(forAny));
    const missed = [...truth].filter((key) => !ours.has(key) && !ours.has(forAny(key)));
    // A document leaves out pages and internal routes, so these need reading before they count as false.
    const unpublished = [...ours].filter(([key]) => !truth.has(key) && !anyMethod.has(key));
    for (const key of missed) console.error(`${corpus} missed ${key}`);
    for (const [key, place] of unpublished) console.error(`${corpus} unpublished ${key} ${place}`);
    yield { measure: 'Published routes', corpus, unit: 'routes', ours: truth.size };
    yield { measure: 'Found with their whole paths', corpus, unit: 'share', ours: 1 - missed.length / truth.size };
    yield { measure: 'Found and not published', corpus, unit: 'routes', ours: unpublished.length };
  }
}
