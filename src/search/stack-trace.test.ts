import { expect, test } from 'vitest';
import { readTrace } from './stack-trace.js';

test.each([
  [
    'Python',
    'Traceback (most recent call last):\r\n  File "/a/main.py", line 3, in <module>\r\n    go()\r\n  File "/a/b c.py", line 9, in go\r\n    x = y\r\n    ^^^^^\r\nNameError: no y',
    ['/a/main.py:3 <module>', '/a/b c.py:9 go'],
    'NameError: no y',
  ],
  [
    'Node',
    'Error: no y\n    at Cart.total [as sum] (C:\\a\\cart.js:9:3)\n    at new Promise (<anonymous>)\n    at async file:///a/main.mjs:3:1',
    ['file:///a/main.mjs:3', 'C:/a/cart.js:9 Cart.total'],
    'Error: no y',
  ],
  [
    'Go',
    'panic: no y\n\ngoroutine 1 [running]:\nexample.com/shop.(*Cart).Total(0xc00, {0x1, 0x2})\n\t/a/cart.go:9 +0x1d\nmain.main()\n\t/a/main.go:3 +0x25',
    ['/a/main.go:3 main.main', '/a/cart.go:9 example.com/shop.(*Cart).Total'],
    'panic: no y',
  ],
  [
    'Java',
    'java.lang.Error: no y\n\tat com.shop.Cart$Line.total(Cart.java:9)\n\tat java.base/java.lang.Thread.run(Thread.java:3)\n\t... 4 more',
    ['java/lang/Thread.java:3 run', 'com/shop/Cart.java:9 total'],
    'java.lang.Error: no y',
  ],
  [
    'Rust',
    "thread 'main' panicked at src/cart.rs:9:5:\nno y\nstack backtrace:\n   0: shop::cart::total\n             at ./src/cart.rs:9:5\n   1: shop::main\n             at ./src/main.rs:3:1",
    ['./src/main.rs:3 shop::main', './src/cart.rs:9 shop::cart::total', 'src/cart.rs:9'],
    "thread 'main' panicked at  :\nno y",
  ],
  [
    'C#',
    'System.Exception: no y\n   at Shop.Cart.Total(Int32 n) in D:\\a\\Cart.cs:line 9\n   at System.Linq.Enumerable.Sum()\n   at Shop.Program.Main() in /a/Program.cs:line 3',
    ['/a/Program.cs:3 Shop.Program.Main', 'D:/a/Cart.cs:9 Shop.Cart.Total'],
    'System.Exception: no y',
  ],
  [
    'Ruby',
    "/a/cart.rb:9:in 'Cart#total': no y (NameError)\n\tfrom /a/main.rb:3:in `block in run'",
    ['/a/main.rb:3 block in run', '/a/cart.rb:9 Cart#total'],
    'no y (NameError)',
  ],
  [
    'a plain question',
    'What happens at noon (UTC)?\n  at least once',
    [],
    'What happens at noon (UTC)?\n  at least once',
  ],
])('%s gives its frames, outermost first, and its message', (_, text, places, message) => {
  const { frames, rest } = readTrace(text);
  expect(frames.map(({ path, line, name = '' }) => `${path}:${line} ${name}`.trim())).toEqual(places);
  expect(rest).toBe(message);
});
