import { type RequiredWords, requiredWordsOf } from '../../files/text-search/required-words.js';
import { bitsOfWord } from './grams.js';

/** What a file must hold to match: all of `bits`, and one option of each choice. */
export interface Requirement {
  bits: number[];
  choices: Requirement[][];
}

const isEmpty = ({ bits, choices }: Requirement): boolean => bits.length === 0 && choices.length === 0;

function inBits(required: RequiredWords): Requirement {
  const choices = required.filter((part) => typeof part !== 'string').map((options) => options.map(inBits));
  return {
    bits: required.filter((part) => typeof part === 'string').flatMap(bitsOfWord),
    choices: choices.filter((options) => !options.some(isEmpty)),
  };
}

/** Undefined if any file might match. */
export function requirementOf(pattern: string, isLiteral: boolean): Requirement | undefined {
  const requirement = inBits(requiredWordsOf(pattern, isLiteral));
  return isEmpty(requirement) ? undefined : requirement;
}
