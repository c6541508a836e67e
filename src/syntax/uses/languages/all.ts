import type { UsesLanguage } from '../walker.js';
import { csharp } from './csharp/csharp.js';
import { java } from './java.js';
import { c } from './c/c.js';
import { go } from './go/go.js';
import { python } from './python/python.js';
import { ruby } from './ruby/ruby.js';
import { rust } from './rust/rust.js';
import { bash } from './shallow/bash.js';
import { dart } from './shallow/dart.js';
import { elixir } from './shallow/elixir.js';
import { haskell } from './shallow/haskell.js';
import { kotlin } from './shallow/kotlin.js';
import { lua } from './shallow/lua.js';
import { php } from './shallow/php.js';
import { scala } from './shallow/scala.js';
import { swift } from './shallow/swift.js';
import { zig } from './shallow/zig.js';
import { typescript } from './typescript/typescript.js';

export const usesLanguages: Record<string, UsesLanguage | undefined> = {
  typescript,
  tsx: typescript,
  javascript: typescript,
  python,
  go,
  rust,
  c,
  cpp: c,
  java,
  csharp,
  ruby,
  bash,
  dart,
  elixir,
  haskell,
  kotlin,
  lua,
  php,
  scala,
  swift,
  zig,
};
