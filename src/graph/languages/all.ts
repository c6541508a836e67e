import type { LanguageRules } from '../model/rules.js';
import { csharp } from './csharp.js';
import { jvm } from './jvm.js';
import { go } from './go.js';
import { python } from './python.js';
import { ruby } from './ruby.js';
import { typescript } from './typescript.js';

export const allRules: LanguageRules[] = [typescript, python, go, jvm, csharp, ruby];
