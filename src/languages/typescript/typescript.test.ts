import { test } from 'vitest';
import { checkCalls } from '../../testing/check-calls.js';

test('an aliased import resolves to its source, not a namesake', () =>
  checkCalls(`
    // file: disk.ts
    export function /*def:disk*/save() {}
    // file: cloud.ts
    export function /*def:cloud*/store() {}
    // file: main.ts
    import { /*ref:disk*/save as store } from './disk.js';
    export function sync(plugin: any) {
      /*call:disk*/store();
      plugin./*call:?*/store();
    }
  `));

test('a library call is not tied to a project method of its name, nor to a test stub or another language', () =>
  checkCalls(`
    // file: csv.ts
    export class Csv { static /*def:csv*/parse(text: string) {} }
    // file: csv.test.ts
    class Stub { /*def:stub*/parse() {} }
    // file: csv.py
    class Csv:
        def /*def:python*/parse(self): pass
    // file: main.ts
    import { Csv } from './csv';
    JSON./*call:external*/parse('1');
    [new Csv()]./*call:external*/toSpliced(1);
    Csv./*call:csv*/parse('a');
    export const read = (reader) => reader./*call:?*//*maybe:csv*/parse('a');
  `));

test('an import resolves through a barrel and inherited tsconfig paths', () =>
  checkCalls(`
    // file: tsconfig.base.json
    { "compilerOptions": { /* comments are allowed */ "paths": { "@app/*": ["./shared/*"] }, } }
    // file: web/tsconfig.json
    { "extends": "../tsconfig.base" }
    // file: shared/lib/index.ts
    export * from './text';
    export { cut as trim } from './text';
    // file: shared/lib/text.ts
    export function /*def:cut*/cut() {}
    // file: web/lib.ts
    export function /*def:decoy*/cut() {}
    // file: web/main.ts
    import { cut as c, trim } from '@app/lib';
    import * as lib from '@app/lib';
    /*call:cut*/c();
    /*call:cut*/trim();
    lib./*call:cut*/trim();
  `));

test('top-level calls, elements and functions passed as values are all listed', () =>
  checkCalls(`
    // file: app.tsx
    function /*def:boot*/boot() {}
    const /*def:card*/Card = () => <div />;
    class Job { /*def:run*/run() {} }
    /*call:boot*/boot();
    export const page = </*call:card*/Card></Card>;
    export function queue(pool: any, job: Job) { pool.submit(job./*maybe:run*//*ref:run*/run); }
  `));

test('a project function may have the name of a global', () =>
  checkCalls(`
    // file: a.ts
    export function /*def:process*/process() {}
    // file: b.ts
    import { process } from './a';
    /*call:process*/process();
    // file: c.ts
    process./*call:external*/exit(1);
    export {};
  `));

test('a workspace package resolves to its source when it is not built', () =>
  checkCalls(`
    // file: packages/core/package.json
    { "name": "@shop/core", "exports": { ".": "./dist/index.js", "./tax": { "types": "./dist/rates/tax.d.ts" } } }
    // file: packages/core/src/index.ts
    export default function /*def:open*/open() {}
    // file: packages/core/src/rates/tax.ts
    export const /*def:tax*/tax = () => 0;
    // file: apps/web/main.ts
    import start from '@shop/core';
    import { tax } from '@shop/core/tax';
    import { open } from 'node:fs';
    /*call:open*/start();
    /*call:tax*/tax();
    /*call:external*/open();
  `));

test('CommonJS exports, prototypes and attached functions', () =>
  checkCalls(`
    // file: util.js
    exports./*def:go*/go = () => {};
    // file: view.js
    module.exports = View;
    function /*def:view*/View() { this.parent = new /*call:view*/View(); this./*call:lookup*/lookup(); }
    View.prototype./*def:render*/render = function () { this.parent./*call:lookup*/lookup(); };
    View.prototype./*def:lookup*/lookup = function () {};
    // file: pages/index.js
    module.exports = require('../view');
    // file: many.js
    function /*def:one*/one() {}
    module.exports = { one };
    // file: main.js
    const util = require('./util');
    const Page = require('./pages');
    const { one: first } = require('./many');
    util./*call:go*/go();
    new /*call:view*/Page()./*call:render*/render();
    /*call:one*/first();
  `));

test('receivers are typed through fields, results, generics, collections and callbacks', () =>
  checkCalls(`
    // file: main.ts
    class Item { /*def:price*/price() {} }
    class Decoy { /*def:decoy*/price() {} }
    class Box<T> { constructor(private held: T) {} open() { return this.held; } each(visit: (item: T) => void) {} }
    interface Cart { items: Item[]; byName: Map<string, Item>; load(): Promise<Item> }
    function same<T>(value: T): T { return value; }
    export async function total(cart: Cart, { items }: Cart, all: Record<string, Item>) {
      for (const item of cart.items) item./*call:price*/price();
      items.filter(Boolean).forEach((item) => item./*call:price*/price());
      cart.byName.get('a')?./*call:price*/price();
      (await cart.load())./*call:price*/price();
      new Box(new Item()).open()./*call:price*/price();
      new Box(same(all.first)).each((item) => item./*call:price*/price());
    }
  `));

test('local names shadow, and are hoisted', () =>
  checkCalls(`
    // file: main.ts
    export function /*def:outer*/run() {}
    export function a(run: () => void) { run(); }
    export function b() { /*call:inner*/run(); function /*def:inner*/run() {} }
    export function c() { { const run = 1; } /*call:outer*/run(); }
  `));

test('a call through a base is a call of the declared method, and possibly of its overrides', () =>
  checkCalls(`
    // file: main.ts
    interface Shape { /*def:shape*/area(): number }
    class /*def:base*/Base implements Shape { /*def:baseNew*/constructor() {} /*def:baseArea*/area() { return 0; } }
    class Square extends Base {
      constructor() { /*call:base,baseNew*/super(); }
      /*def:square*/area() { return super./*call:baseArea*/area(); }
    }
    const dot: Shape = { /*def:dot*/area: () => 0 };
    export function sum(shape: Shape, base: Base) {
      shape./*call:shape*//*maybe:baseArea,square,dot*/area();
      base./*call:baseArea*//*maybe:square*/area();
      new /*call:base,baseNew*/Base()./*call:baseArea*/area();
      if (shape instanceof Square) shape./*call:square*/area();
    }
  `));

test('overloads are one function, and each gives its own result', () =>
  checkCalls(`
    // file: main.ts
    class A { /*def:a*/go() {} }
    class B { /*def:b*/go() {} }
    function make(name: string): A;
    function make(count: number): B;
    function /*def:make*/make(input: any): any {}
    /*call:make*/make('x')./*call:a*/go();
    /*call:make*/make(1)./*call:b*/go();
  `));

test('the scripts of Vue and Svelte components take part', () =>
  checkCalls(`
    // file: api.ts
    export function /*def:save*/save() {}
    // file: Form.vue
    <template><p title="save" @click="/*call:save*/save(1)" :on="/*maybe:save*/save">save {{ a.save('save') }}</p></template>
    <script setup lang="ts">
    import { save } from './api';
    /*call:save*/save();
    </script>
    // file: Form.svelte
    <script>import { save } from './api'; /*call:save*/save();</script>
    <button onclick={() => /*call:save*/save()}>save</button>
  `));

test('JSDoc types are read in JavaScript', () =>
  checkCalls(`
    // file: item.js
    export class Item { /*def:price*/price() {} }
    // file: cart.js
    /** @typedef {import('./item.js').Item} Item */
    export class Cart {
      constructor(first) {
        /** @type {Map<string, Item> | undefined} */
        this.byName = first;
      }
      /**
       * @param {Item[]} items
       * @returns {Promise<?Item>}
       */
      async pick(items, other) {
        items[0]./*call:price*/price();
        this.byName.get('a')./*call:price*/price();
        (await this.pick())./*call:price*/price();
        return other;
      }
    }
  `));

test('tagged unions, mapped types, resources and expected results type their receivers', () =>
  checkCalls(`
    // file: main.ts
    interface Circle { kind: 'circle'; /*def:circle*/draw(): void }
    interface Square { kind: 'square'; /*def:square*/draw(): void }
    type Lazy<T> = { [K in keyof T]: () => Promise<T[K]> };
    declare function handler<T>(run: (value: T) => void): { value: T };
    export const onCircle: { value: Circle } = handler((value) => value./*call:circle*/draw());
    export async function draw(shape: Circle | Square, lazy: Lazy<{ a: Circle; b: Square }>) {
      shape./*call:circle,square*/draw();
      switch (shape.kind) { case 'square': shape./*call:square*/draw(); }
      const [a] = await Promise.all([lazy.a(), lazy.b()]);
      a./*call:circle*/draw();
      await using b = await lazy.b();
      b./*call:square*/draw();
      if (shape.kind !== 'circle') return;
      shape./*call:circle*/draw();
    }
  `));

test('of two workspace packages with one name, a fixture loses', () =>
  checkCalls(`
    // file: packages/kit/package.json
    { "name": "kit" }
    // file: packages/kit/src/index.ts
    export function /*def:real*/run() {}
    // file: test/fixtures/deep/fake/package.json
    { "name": "kit" }
    // file: test/fixtures/deep/fake/index.js
    export function /*def:fake*/run() {}
    // file: test/unit/run.test.ts
    import { run } from 'kit';
    /*call:real*/run();
  `));

test('a rest parameter of tuple type types each callback', () =>
  checkCalls(`
    // file: main.ts
    class Context { /*def:send*/send() {} }
    declare function get(...handlers: [string, (context: Context) => void]): void;
    get('/', (context) => context./*call:send*/send());
  `));

test('generic call signatures with no semicolons do not derail the file', () =>
  checkCalls(`
    // file: main.tsx
    class Context { /*def:send*/send() {} }
    interface Route {
      <T>(path: T): Array<T>
      // With a handler.
      <
        T,
      >(path: T, handler: (context: Context) => void): Array<T>
    }
    function /*def:page*/Page() {}
    export function use(route: Route) {
      route('/', (context) => context./*call:send*/send())
      return ( // the page
        </*call:page*/Page />
      )
    }
  `));

test('a recursive type with an unclear condition does not cost a callback its type', () =>
  checkCalls(`
    // file: main.ts
    class Context<Path> { /*def:send*/send() {} }
    type Trimmed<Path> = Path extends \`/\${infer Rest}\` ? Trimmed<Rest> : Path extends \`\${infer Start}/\` ? Trimmed<Start> : Path;
    interface Route {
      <Path>(path: Path, handler: (context: Context<Trimmed<Path>>) => void): Context<Trimmed<Path>>;
    }
    export function use(route: Route, path: string) {
      route(path, (context) => context./*call:send*/send())./*call:send*/send();
    }
  `));

test('a string is not taken to match every template or path in a conditional type', () =>
  checkCalls(`
    // file: main.ts
    class Home { open() {} }
    class Page { /*def:print*/print() {} }
    declare function exact<Path>(path: Path): Path extends '/' ? Home : Page;
    declare function loose<Path>(path: Path): Path extends \`/home\${string}\` ? Home : Page;
    exact('/about')./*call:print*/print();
    loose('/about')./*call:print*/print();
  `));
