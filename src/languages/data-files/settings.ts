// The settings that data files declare, and the environment variables that they read.
import { splitLines } from '../../files/text.js';
import type { SymbolFacts } from '../../syntax/facts.js';
import type { KeyFact } from '../../syntax/keys/facts.js';

const VARIABLE = /^[A-Z][A-Z\d_]+$/;
const MAX_SETTINGS = 2000;
const MAX_LINE = 500;
const NESTED_KEY = /^(\s*)(- +)?["']?([\w.-]+)["']?(:(?:\s|$)|=)\s*["']?([\w]*)/;
/** The sections by which the settings of Spring, Quarkus, Micronaut and ASP.NET are known. */
const APPLICATION_SECTION =
  /^(?:spring|server|management|quarkus|micronaut|Logging|ConnectionStrings|AllowedHosts)(?:\.|$)/;

const setting = (side: KeyFact['side'], name: string, line: number): KeyFact => ({ kind: 'config', side, name, line });

/** For YAML, and JSON with a key on each line: an application's settings by their dotted paths, and a container's variables. */
export function nestedSettings(text: string, _: unknown, symbols: SymbolFacts[]): KeyFact[] {
  const isApplication = symbols.some(({ name }) => APPLICATION_SECTION.test(name));
  if (!isApplication && !/^\s*env(?:ironment)?:/m.test(text)) return [];
  const keys: KeyFact[] = [];
  const open: { indent: number; name: string }[] = [];
  for (const [at, line] of splitLines(text).entries()) {
    const [, spaces, dash = '', name, sign, value = ''] = NESTED_KEY.exec(line.slice(0, MAX_LINE)) ?? [];
    if (!name || keys.length >= MAX_SETTINGS) continue;
    const indent = spaces!.length + dash.length;
    while (open.length > 0 && open.at(-1)!.indent >= indent) open.pop();
    const variable = name === 'name' ? value : name;
    if (/^env(?:ironment)?$/.test(open.at(-1)?.name ?? '') && VARIABLE.test(variable))
      keys.push(setting('provides', variable, at + 1));
    else if (isApplication && sign !== '=')
      keys.push(setting('provides', [...open.map((each) => each.name), name].join('.'), at + 1));
    for (const [, read] of isApplication ? line.matchAll(/\$\{([A-Z][A-Z\d_]+)/g) : [])
      keys.push(setting('consumes', read!, at + 1));
    open.push({ indent, name });
  }
  return keys;
}

/** Files of translations have this format too, so only variables and an application's settings count. */
export function flatSettings(_text: string, _lines: unknown, symbols: SymbolFacts[]): KeyFact[] {
  const isApplication = symbols.some(({ name }) => APPLICATION_SECTION.test(name));
  const settings = symbols.filter(({ name }) => isApplication || VARIABLE.test(name)).slice(0, MAX_SETTINGS);
  return settings.map(({ name, nameLine }) => setting('provides', name, nameLine));
}
