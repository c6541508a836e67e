import { matchesOf } from '../../platform/patterns.js';
import { isPlaceholder, looksGenerated } from './value-shapes.js';
import type { Secret } from './secret.js';

// The last @ ends the password, which may hold others.
const URL_PASSWORD = /:\/\/[^\s:/?#@"'`]{0,128}:([^\s/"'`<>\\]{1,256})@(?=[\w[$%{])/g;
const AUTHORIZATION = /B(?:earer|asic) ([\w+/.~-]{16,}=*)/g;

export function findWebCredentials(text: string): Secret[] {
  const found: Secret[] = [];
  for (const { 0: whole, 1: password = '', index } of matchesOf(URL_PASSWORD, text)) {
    const end = index + whole.length - 1;
    if (!isPlaceholder(password)) found.push({ start: end - password.length, end, kind: 'PASSWORD' });
  }
  for (const { 0: whole, 1: token = '', index } of matchesOf(AUTHORIZATION, text)) {
    const end = index + whole.length;
    if (looksGenerated(token) && !isPlaceholder(token)) found.push({ start: end - token.length, end, kind: 'TOKEN' });
  }
  return found;
}
