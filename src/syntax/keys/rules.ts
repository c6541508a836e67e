import type { Framework } from './framework.js';

type Table = 'calls' | 'decorators' | 'reads' | 'assignments' | 'entries';
type Single = 'declaration' | 'text' | 'longText' | 'constant' | 'match' | 'otherCall';

/** The tables of several frameworks as one. Each rule comes with its framework's id, in the frameworks' order. */
export type Rules = { [Key in Table]: Map<string, [string, NonNullable<Framework[Key]>[string]][]> } & {
  [Key in Single]: [string, NonNullable<Framework[Key]>][];
} & {
  routerTypes: Set<string>;
  /** Sticky. They tell quickly whether a name of `assignments` begins at an offset, or one of `reads` ends there. */
  assignmentStart: RegExp;
  readEnd: RegExp;
};

const anyOf = (table: Map<string, unknown>): string =>
  [...table.keys()].map((name) => name.replace(/\W/g, '\\$&')).join('|') || '(?!)';

export function rulesOf(frameworks: readonly Framework[]): Rules {
  const table = <Rule>(
    pick: (framework: Framework) => Record<string, Rule> | undefined,
  ): Map<string, [string, Rule][]> => {
    const merged = new Map<string, [string, Rule][]>();
    for (const framework of frameworks) {
      for (const [names, rule] of Object.entries(pick(framework) ?? {})) {
        for (const name of names.split(' ')) merged.set(name, [...(merged.get(name) ?? []), [framework.id, rule]]);
      }
    }
    return merged;
  };
  const single = <Key extends Single>(key: Key): [string, NonNullable<Framework[Key]>][] =>
    frameworks.flatMap((framework) => (framework[key] ? [[framework.id, framework[key]]] : []));
  const reads = table(({ reads }) => reads);
  const assignments = table(({ assignments }) => assignments);
  return {
    calls: table(({ calls }) => calls),
    decorators: table(({ decorators }) => decorators),
    reads,
    readEnd: new RegExp(`(?<=${anyOf(reads)})`, 'y'),
    assignments,
    assignmentStart: new RegExp(anyOf(assignments), 'y'),
    entries: table(({ entries }) => entries),
    constant: single('constant'),
    declaration: single('declaration'),
    text: single('text'),
    longText: single('longText'),
    match: single('match'),
    otherCall: single('otherCall'),
    routerTypes: new Set(frameworks.flatMap(({ routerTypes }) => routerTypes?.split(' ') ?? [])),
  };
}
