import type { LanguageRules } from '../model/rules.js';
import { go } from './go.js';
import { python } from './python.js';
import { typescript } from './typescript.js';

export const allRules: LanguageRules[] = [typescript, python, go];
