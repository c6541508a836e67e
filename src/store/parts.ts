import { namesPart } from './names-part.js';
import type { IndexPart } from './part.js';
import { termsPart } from './terms/part.js';

export const parts: IndexPart<unknown>[] = [namesPart, termsPart];
