import type { UsesLanguage } from '../syntax/uses/walker.js';
import { csharp } from './csharp/uses/uses.js';
import { java } from './java/uses.js';
import { c } from './c/uses/uses.js';
import { go } from './go/uses/uses.js';
import { python } from './python/uses/uses.js';
import { ruby } from './ruby/uses/uses.js';
import { rust } from './rust/uses/uses.js';
import { bash } from './bash/uses.js';
import { dart } from './dart/uses.js';
import { elixir } from './elixir/uses.js';
import { haskell } from './haskell/uses.js';
import { kotlin } from './kotlin/uses.js';
import { lua } from './lua/uses.js';
import { php } from './php/uses.js';
import { scala } from './scala/uses.js';
import { swift } from './swift/uses.js';
import { zig } from './zig/uses.js';
import { typescript } from './typescript/uses/uses.js';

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
