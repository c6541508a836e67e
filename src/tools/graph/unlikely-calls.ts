import { counted } from '../../platform/wording.js';

/** The calls of a member's name in files that show no tie to it. */
export function unlikelyCalls(count: number, name: string): string {
  return `up to ${counted(count, 'call')} of .${name.split('.').at(-1)} on unknown receivers`;
}
