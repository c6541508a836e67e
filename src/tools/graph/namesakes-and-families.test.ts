import { expect, test } from 'vitest';
import { openProject } from '../../testing/project.js';

const lines = (...all: string[]) => all.join('\n');

test("a call on a dependency's object may reach a function of its name, and a dependency's own function does not", async () => {
  const { call, text } = openProject({
    'app.py': lines(
      'import pluggy',
      'class Config:',
      '    def __init__(self):',
      '        self.hook = pluggy.PluginManager("x").hook',
      'def on_items(items): ...',
      'def finish(): ...',
      'def collect(config: Config):',
      '    config.hook.on_items([])',
      '    config.hook.finish()',
      '    pluggy.util.on_items([])',
    ),
  });
  const { data } = await call('impact', { symbol_name: 'on_items' });
  expect(data.callers).toMatchObject([{ line: 8, why: 'unknown receiver' }]);
  expect(data.occurrences.counts).toEqual({ definition: 1, possible: 1, namesake: 1 });
  expect(await text('smart_callers', { symbol_name: 'on_items' })).toContain('app.py:8 collect');
  const plain = (await call('impact', { symbol_name: 'finish' })).data.occurrences;
  expect(plain.lines).toMatchObject([{ line: 9, kind: 'unresolved' }]);
});

test('methods that must change together are one family, whose calls are listed once', async () => {
  const { call, text } = openProject({
    'go.mod': 'module app',
    'main.go': lines(
      'package main',
      'type Getter interface{ Get(k string) string }',
      'type Reader interface{ Get(k string) string }',
      'type Disk struct{}',
      'type Fake struct{}',
      'func (Disk) Get(k string) string { return k }',
      'func (Fake) Get(k string) string { return "" }',
      'func A(g Getter) { g.Get("a") }',
      'func B(r Reader) { r.Get("b") }',
      'func run() { A(Disk{}); A(Fake{}); B(Disk{}) }',
      'func direct() { Fake{}.Get("c") }',
      'type Other struct{}',
      'func (Other) Get() {}',
    ),
  });
  const { data } = await call('impact', { symbol_name: 'Disk.Get' });
  expect(await text('impact', { symbol_name: 'Disk.Get' })).toContain(
    'Must change with it (3): Getter.Get main.go:2, Reader.Get :3, Fake.Get :7',
  );
  expect(data.callers.map(({ line, via }: any) => `${line} ${via}`)).toEqual([
    '8 Getter.Get',
    '9 Reader.Get',
    '11 Fake.Get',
  ]);
  expect(data.occurrences.counts).toEqual({ definition: 4, call: 1, possible: 2, namesake: 1 });
});

test("a property's setter is part of it, from both ends", async () => {
  const { call } = openProject({
    'a.py': lines(
      'def load(): ...',
      'def check(): ...',
      'class Box:',
      '    @property',
      '    def size(self): return load()',
      '    @size.setter',
      '    def size(self, value): check()',
      'def grow(box: Box): box.size = 2',
    ),
  });
  const callees = await call('smart_callees', { symbol_name: 'Box.size' });
  expect(callees.data.targets[0].calls.map(({ symbol }: any) => symbol)).toEqual(['load', 'check']);
  const callers = await call('smart_callers', { symbol_name: 'check', depth: 2 });
  expect(callers.data.deeper).toMatchObject([{ name: 'Box.size', calls: [{ symbol: 'grow' }] }]);
});

test.each([
  ['Note.make', 'Model.make', 'use'],
  ['notes.Note.make', 'Model.make', 'use'],
  ['base.Model.make', 'Model.make', 'use'],
  ['well::Pump::Prime', 'Pump.Prime', 'run'],
  ['com.shop.Cart.total', 'Cart.total', 'Cart.pay'],
])('%s is found by its heir, namespace or package', async (symbol_name, name, caller) => {
  const { call } = openProject({
    'base.py': 'class Model:\n    @classmethod\n    def make(cls): ...\nclass Other:\n    def make(self): ...',
    'notes.py': 'from base import Model\nclass Note(Model): ...\ndef use(): Note.make()',
    'pump.h':
      'namespace well { class Pump { public: void Prime(); }; }\nnamespace town { class Pump { public: void Prime() {} }; }',
    'pump.cc': '#include "pump.h"\nvoid well::Pump::Prime() {}\nvoid run(well::Pump pump) { pump.Prime(); }',
    'Cart.java': 'package com.shop;\nclass Cart { int total() { return 1; } void pay() { total(); } }',
  });
  const { data } = await call('smart_callers', { symbol_name });
  expect(data.targets).toMatchObject([{ name, calls: [{ symbol: caller }] }]);
});

test('a call of a field leads to the function that it holds, and not to the method that sets it', async () => {
  const { call, text } = openProject({
    'index.py': lines(
      'def accept(): ...',
      'def match_all(f): return accept()',
      'class Index:',
      '    def __init__(self):',
      '        self.filter = match_all',
      '    def update(self, f):',
      '        return self.filter(f)',
    ),
  });
  const { data } = await call('smart_callees', { symbol_name: 'update', depth: 2 });
  expect(data.targets[0].calls).toMatchObject([{ symbol: 'Index.filter' }]);
  expect(data.deeper.map(({ name }: any) => name)).toContain('match_all');
  const flow = await text('explore', { question: 'how does update lead to match_all?' });
  expect([flow.includes('-> match_all'), flow.includes('__init__')]).toEqual([true, false]);
  expect(await text('smart_callers', { symbol_name: 'Index.__init__' })).not.toContain('update');
});
