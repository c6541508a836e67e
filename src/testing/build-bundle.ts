import { build } from 'tsdown';

// Workers, grammars and bins are loaded from dist/, so tests need a current bundle.
export default async function buildBundle() {
  await build({});
}
