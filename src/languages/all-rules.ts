import type { LanguageRules } from '../graph/model/rules.js';
import { csharp } from './csharp/rules.js';
import { jvm } from './java/rules.js';
import { c } from './c/rules.js';
import { go } from './go/rules.js';
import { python } from './python/rules.js';
import { ruby } from './ruby/rules.js';
import { rust } from './rust/rules.js';
import { shallowRules } from './shared/shallow/rules.js';
import { typescript } from './typescript/rules.js';

export const allRules: LanguageRules[] = [typescript, python, go, rust, c, jvm, csharp, ruby, ...shallowRules];
