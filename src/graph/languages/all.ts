import type { LanguageRules } from '../model/rules.js';
import { csharp } from './csharp.js';
import { jvm } from './jvm.js';
import { c } from './c.js';
import { go } from './go.js';
import { python } from './python.js';
import { ruby } from './ruby.js';
import { rust } from './rust.js';
import { shallowRules } from './shallow.js';
import { typescript } from './typescript.js';

export const allRules: LanguageRules[] = [typescript, python, go, rust, c, jvm, csharp, ruby, ...shallowRules];
