import type { LanguageRules } from '../model/rules.js';
import { csharp } from './csharp/csharp.js';
import { jvm } from './jvm/jvm.js';
import { c } from './c/c.js';
import { go } from './go/go.js';
import { python } from './python.js';
import { ruby } from './ruby.js';
import { rust } from './rust/rust.js';
import { shallowRules } from './shallow.js';
import { typescript } from './typescript/typescript.js';

export const allRules: LanguageRules[] = [typescript, python, go, rust, c, jvm, csharp, ruby, ...shallowRules];
