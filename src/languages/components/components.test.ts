import { expect, test } from 'vitest';
import { checkCalls } from '../../testing/check-calls.js';
import { openProject } from '../../testing/project.js';

test("Vue's directives and interpolations are code, with the scopes of loops and slots", () =>
  checkCalls(`
    // file: shop.ts
    export class Item { /*def:price*/price() {} }
    export class Other { price() {} }
    export function /*def:save*/save() {}
    export function /*def:focus*/vFocus() {}
    // file: Cart.vue
    <template>
      <ul :title="a < b ? /*call:save*/save() : 'save()'" @click="/*call:save*/save" /*call:focus*/v-focus>
        <li :key="item./*call:price*/price()" v-for="(item, at) in items">{{ item./*call:price*/price() }}<br></li>
        <List #row="{ save }">{{ save() }}</List>
        <p v-pre>{{ save() }}</p>
        <!-- {{ save() }} -->
        <a @click.stop="n++; /*call:save*/save($event)">save()</a>
      </ul>
    </template>
    <script setup lang="ts">
    import { Item, save, vFocus } from './shop';
    const items: Item[] = [];
    </script>
    <docs>{{ save() }}</docs>
  `));

test("a template names the methods and computed values of Vue's options", () =>
  checkCalls(`
    // file: Form.vue
    <template><a @click="/*call:reset*/reset()">{{ /*call:total*/total }} {{ /*call:tidy*/tidy() }}</a></template>
    <script>
    export default defineComponent({
      computed: { /*def:total*/total() {} },
      methods: { /*def:reset*/reset() {} },
      setup() {
        function /*def:tidy*/tidy() {}
        return { /*maybe:tidy*/tidy };
      },
    });
    </script>
  `));

test("Svelte's blocks and directives are code", () =>
  checkCalls(`
    // file: shop.ts
    export class Item { /*def:price*/price() {} }
    export function /*def:save*/save() {}
    // file: Cart.svelte
    <script lang="ts">
      import { Item, save } from './shop';
      let items: Item[] = [];
    </script>
    {#snippet /*def:row*/row(item: Item)}<b>Don't pay {item./*call:price*/price()}</b>{/snippet}
    {#each items as item, at (item./*call:price*/price())}
      {@const same = item}
      <a title="a {same./*call:price*/price()} b" use:/*call:save*/save {...rest} on:click={/*call:save*/save}>{@render /*call:row*/row(item)}</a>
    {:else}
      {#if a > /*call:save*/save()}x{:else if /*call:save*/save()}y{/if}
    {/each}
    {#await /*call:save*/save() then save}{save()}{/await}
    <style>a { color: save() }</style>
  `));

test("Astro's front matter and braces are code", () =>
  checkCalls(`
    // file: shop.ts
    export function /*def:save*/save() {}
    // file: Page.astro
    ---
    import { save } from './shop';
    /*call:save*/save();
    ---
    <ul class={/*call:save*/save()}>{[1].map((n) => <li>It's {/*call:save*/save()}</li>)}</ul>
  `));

test.each([
  ['vue', '<script setup>\nimport Badge from "./StarBadge.vue";\n</script>\n<template><Badge /></template>'],
  [
    'vue',
    '<script setup>\nimport StarBadge from "./StarBadge.vue";\n</script>\n<template><star-badge :n="3" /></template>',
  ],
  [
    'vue',
    '<script>\nimport B from "./StarBadge.vue"; export default { components: { Star: B } };\n</script>\n<template><star /></template>',
  ],
  ['vue', '\n\n\n<template><StarBadge /></template>'],
  ['svelte', '<script>\nimport StarBadge from "./StarBadge.svelte";\n</script>\n<StarBadge />'],
  ['astro', '---\nimport StarBadge from "./StarBadge.astro";\n---\n{a && <StarBadge />}'],
])('a tag calls the component that its file is (%s, %#)', async (extension, card) => {
  const { text } = openProject({
    [`StarBadge.${extension}`]: extension === 'vue' ? '<template><b /></template>\n' : '<b />\n',
    [`Twin.${extension}`]: extension === 'vue' ? '<template><b /></template>\n' : '<b />\n',
    [`ReviewCard.${extension}`]: card,
  });
  expect(await text('smart_callers', { symbol_name: 'StarBadge' })).toContain(`ReviewCard.${extension}:4 ReviewCard|`);
  expect(await text('smart_unfold', { symbol_name: 'StarBadge' })).toMatch(/^StarBadge.\w+:1 module StarBadge\n1\|/);
  expect(await text('smart_callers', { symbol_name: 'Twin' })).toContain('no calls');
  expect(await text('impact', { symbol_name: 'StarBadge' })).toContain(`ReviewCard.${extension}`);
});

test("Nuxt's components and composables need no import", async () => {
  const { text } = openProject({
    'nuxt.config.ts': 'export default defineNuxtConfig({});\n',
    'components/TideChart.vue': '<template><svg /></template>\n',
    'components/sea/Level.vue': '<template><p /></template>\n',
    'composables/tides.ts': 'export function useTides() {}\n',
    'pages/coast.vue': '<template>\n  <TideChart />\n  <lazy-sea-level :a="useTides()" />\n</template>\n',
  });
  expect(await text('smart_related_files', { file_path: 'components/TideChart.vue' })).toContain('pages/coast.vue');
  for (const symbol_name of ['Level', 'useTides'])
    expect(await text('smart_callers', { symbol_name })).toContain('1 call\n  pages/coast.vue:3 Coast|');
});

test('what only markup uses is not unused', async () => {
  const { call } = openProject({
    'package.json': '{"name":"app","main":"main.ts"}',
    'main.ts': "import './App.svelte';\n",
    'shop.ts': 'export const cart = store();\nexport function money() {}\nexport function leftOver() {}\n',
    'App.svelte': "<script>import { cart, money } from './shop';</script>\n{money($cart)}\n",
  });
  const { data } = await call('find_unused', {});
  expect([data.unused.map(({ name }) => name), data.uncertain]).toEqual([['leftOver'], []]);
});

test('a template that is not read is named', async () => {
  const { text } = openProject({
    'Form.vue':
      '<script setup>\nfunction saveAll() {}\n</script>\n<template lang="pug">\na(@click="saveAll")\n</template>\n',
  });
  expect(await text('smart_callers', { symbol_name: 'saveAll' })).toContain('Form.vue:5 (partly parsed)');
});
