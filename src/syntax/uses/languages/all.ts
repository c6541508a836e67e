import type { UsesLanguage } from '../walker.js';
import { csharp } from './csharp.js';
import { java } from './java.js';
import { c } from './c.js';
import { go } from './go.js';
import { python } from './python.js';
import { ruby } from './ruby.js';
import { rust } from './rust.js';
import { typescript } from './typescript.js';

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
};
