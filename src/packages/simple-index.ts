import { getHashes } from 'node:crypto';
import { z } from 'zod';
import { ToolError } from '../platform/errors.js';
import { normalizePythonName } from '../manifests/python.js';
import { endpointFrom } from './pip-settings.js';
import { type Document, getDocument, parseJson, type RegistryContext, registryName } from './registry-client.js';
import type { Digest, Endpoint, Release } from './release.js';

const ACCEPT = 'application/vnd.pypi.simple.v1+json, text/html;q=0.1';
const ARCHIVE_SUFFIX = /(-[^-]+){3}\.whl$|\.(tar\.gz|tgz|zip)$/;

const pageSchema = z.object({
  files: z.array(
    z.object({
      filename: z.string(),
      url: z.string(),
      hashes: z.record(z.string(), z.string()).catch({}),
      yanked: z.union([z.boolean(), z.string()]).nullish(),
      'upload-time': z.string().nullish(),
    }),
  ),
});
type Link = z.output<typeof pageSchema>['files'][number];

export type IndexFile = Release & { uploaded?: string };

/** A project's wheels and source archives, from either form of the simple API; undefined if the index lacks it. */
export async function projectFiles(
  index: Endpoint,
  name: string,
  context: RegistryContext,
): Promise<IndexFile[] | undefined> {
  const page = await getDocument(endpointFrom(index, `${name}/`), ACCEPT, context);
  if (!page) return undefined;
  const links = page.type.includes('json') ? jsonLinks(page) : await htmlLinks(page);
  return links.flatMap(({ filename, url, hashes, yanked, 'upload-time': uploaded }) => {
    const version = versionIn(filename, name);
    if (!version) return [];
    const archive = { ...endpointFrom(index, url, page.url), fileName: filename, digest: digestOf(hashes) };
    const withdrawn = yanked === true ? 'no reason given' : yanked || undefined;
    return [{ name, version, archive, withdrawn, uploaded: uploaded ?? undefined }];
  });
}

function jsonLinks(page: Document): Link[] {
  const { data } = pageSchema.safeParse(parseJson(page));
  if (!data) throw new ToolError('upstream', `${registryName(page.url)} is not a Python index. Check its address.`);
  return data.files;
}

async function htmlLinks({ text }: Document): Promise<Link[]> {
  const { parse } = await import('node-html-parser');
  return parse(text)
    .querySelectorAll('a[href]')
    .map((anchor) => {
      const [url = '', fragment] = anchor.getAttribute('href')!.split('#');
      return {
        filename: anchor.text.trim().split('/').at(-1)!,
        url,
        hashes: Object.fromEntries(new URLSearchParams(fragment)),
        yanked: anchor.hasAttribute('data-yanked') && (anchor.getAttribute('data-yanked') || true),
      };
    });
}

/** A source archive's name can hold hyphens, so the version starts where the project's name ends. */
function versionIn(fileName: string, name: string): string | undefined {
  if (!ARCHIVE_SUFFIX.test(fileName)) return undefined;
  const parts = fileName.replace(ARCHIVE_SUFFIX, '').split('-');
  const start = parts.findIndex((_, count) => normalizePythonName(parts.slice(0, count).join('-')) === name);
  if (start < 0) return undefined;
  return fileName.endsWith('.whl') ? parts[start] : parts.slice(start).join('-');
}

function digestOf(hashes: Record<string, string>): Digest | undefined {
  const algorithm = hashes.sha256 ? 'sha256' : Object.keys(hashes).find((name) => getHashes().includes(name));
  return algorithm ? { algorithm, hex: hashes[algorithm]! } : undefined;
}
