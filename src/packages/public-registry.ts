import { PackageURL, UrlConverter } from '@socketregistry/packageurl-js';
import type { Ecosystem } from './release.js';

/** Where the ecosystem's own tools look when nothing is configured. */
export function publicOrigin(ecosystem: Ecosystem): string {
  const anyPackage = PackageURL.fromString(`pkg:${ecosystem}/name@1.0.0`);
  return new URL(UrlConverter.toDownloadUrl(anyPackage)!.url).origin;
}
