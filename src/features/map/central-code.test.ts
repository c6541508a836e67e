import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Pace } from '../../platform/pace.js';
import { graphOf } from '../../snapshot/graphs.js';
import { locate } from '../../sources/locate.js';
import { contextOf, openIndexedProject } from '../../testing/indexed-project.js';
import { takeCensus } from './census.js';
import { centralCodeOf } from './central-code.js';
import { findLinks } from './links.js';

test('a file that is deleted while the map is drawn is described as it was', async () => {
  const { root, services, index } = openIndexedProject({
    'src/cart.ts': 'export class Cart {}\n',
    'src/shop.ts': "import { Cart } from './cart';\nexport const open = () => new Cart();\n",
  });
  const context = contextOf(services);
  const folder = await locate(undefined, context);
  const graph = await graphOf(folder, context);
  const subject = { index: graph.index, under: '', rootName: 'shop', pace: new Pace(context.signal) };
  const { sources } = await takeCensus(subject);
  const links = await findLinks(sources, graph, subject.pace);

  rmSync(join(root, 'src/cart.ts'));
  await index();
  const { centralTypes } = await centralCodeOf(sources, links, subject, folder.root);
  expect(centralTypes).toMatchObject([{ name: 'Cart', path: 'src/cart.ts' }]);
});
