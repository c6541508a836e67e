import { expect, test } from 'vitest';
import { Extractor } from '../languages/extractor.js';

const extractor = new Extractor();

async function complexities(path: string, text: string) {
  const { facts } = await extractor.extract(path, text);
  return Object.fromEntries(facts.symbols.map(({ name, complexity }) => [name, complexity]));
}

// In each, every `@` stands before a place that counts, and is taken out before parsing.
const functions = {
  'a.ts': `function f(a) { @if (a @&& b @|| c + 1) {} else @if (d @?? e) {} else {} @for (;;) {} @for (x of y) {} @while (a) {}
    @do {} while (a); switch (a) { @case 1: @case 2: break; default: } try {} @catch {} finally {} return a @? 1 : g(() => b @&& c); }`,
  'a.vue': `<script setup lang="ts">\nfunction f(a) { @if (a) {} }\n</script>`,
  'a.py': `def f(a):\n  @if a @and b @or c: pass\n  @elif a: pass\n  else: pass\n  @for x in a: pass\n  @while a: pass\n  try: pass\n  @except E: pass
  match a:\n    @case 1: pass\n    case _: pass\n  return [x @for x in a @if x] @if a else 0\n`,
  'a.go': `package a\nfunc f(a int) { @if a > 1 @&& b { } else @if c { }; @for { }; switch a { @case 1, 2:; default: }; switch a.(type) { @case int: }; select { @case <-c:; default: } }`,
  'a.c': `int f(int a) { @if (a @&& b & c) {} @for (;;) {} @while (a) {} @do {} while (a); switch (a) { @case 1: @case 2: break; default: break; } return a @? 1 : 2; }`,
  'a.cpp': `int f(int a) { @for (auto x : a) {} try {} @catch (...) {} return a @or b; }`,
  'A.java': `class A { int f(int a) { @if (a @|| b) {} @for (X x : y) {} switch (a) { @case 1: @case 2: break; default: } try {} @catch (E e) {} return switch (a) { @case 1 -> a @? 1 : 2; default -> 0; }; } }`,
  'A.cs': `class A { int f(int a) { @if (a @&& b) {} @foreach (var x in y) {} switch (a) { @case 1: @case 2: break; default: break; } try {} @catch {} return a switch { @1 => b @?? c, _ => 0 }; } }`,
  'a.rs': `fn f(a: i32) { @if a @&& b {} else @if let Some(x) = a {} @for x in a {} @while a {} @loop {} @let Some(y) = a else { return }; let z = || 1; match a { @1 => {}, _ => {} } }`,
  'a.rb': `def f(a)\n  @if a @&& b then 1 @elsif c then 2 else 3 end\n  x @unless a @or b\n  case a\n  @when 1 then 2\n  else 3\n  end\n  a @? 1 : 2\n@rescue E\n  1\nend`,
  'a.php': `<?php function f($a) { @if ($a @and $b) {} @elseif ($c @?? 1) {} @foreach ($a as $b) {} switch ($a) { @case 1: break; default: } try {} @catch (E $e) {} return match ($a) { @1 => 2, default => 3 }; }`,
  'a.kt': `fun f(a: Int) {\n @if (a @&& b) { g() }\n @for (x in y) { g() }\n when (a) {\n @1 -> g()\n else -> g()\n }\n try { g() } @catch (e: E) { g() }\n val z = a @?: b\n}\n`,
  'a.swift': `func f(a: Int) {\n @guard a @&& b else { return }\n @for x in y { g() }\n switch a {\n @case 1: g()\n default: g()\n }\n do { try g() } @catch { g() }\n let z = a @?? b\n}`,
  'a.scala': `def f(a: Int) = {\n @if (a @&& b) g()\n @for (x <- y) g()\n a match {\n @case 1 => g()\n case _ => g()\n }\n}`,
  'a.dart': `int f(int a) { @if (a @&& b @&& c) {} @for (var x in y) {} switch (a) { @case 1: break; default: } try {} @on E {} @catch (e) {} finally {} return a @?? b; }`,
  'a.lua': `function f(a)\n @if a @and b then @elseif c then else end\n @for i = 1, 2 do end\n @repeat until a\nend`,
  'a.sh': `f() {\n @if a @&& b; then c; @elif d; then e; fi\n @for x in y; do z; done\n case $a in\n @x) y;;\n *) z;;\n esac\n}`,
  'a.zig': `fn f(a: u8) void { @if (a @and b) {} @while (a) {} const x = a @orelse b; const y = g() @catch 1; switch (a) { @1 => {}, else => {} } }`,
};

test.each(Object.entries(functions))('counts each decision in %s', async (path, marked) => {
  const { f } = await complexities(path, marked.replaceAll('@', ''));
  expect(f).toBe(marked.split('@').length);
});

test('a named function inside another counts apart, and what has no body has no complexity', async () => {
  const text = `function outer(a) { function inner() { if (a) {} while (a) {} } if (a) {} }
    interface Shape { area(): number }
    const top = a ? 1 : 2;`;
  expect(await complexities('a.ts', text)).toEqual({ outer: 2, inner: 3 });
});

test('a language whose branches are not known gives none', async () => {
  expect(await complexities('a.hs', 'f x = if x then 1 else 2\n')).toEqual({ f: undefined });
});

test('a function that the grammar read only in part gives none', async () => {
  const text = 'function broken(a) {\n  if (a) { %%% ^^ }\n}\nfunction whole(a) { if (a) {} }\n';
  expect(await complexities('a.js', text)).toEqual({ whole: 2 });
});
