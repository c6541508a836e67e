import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageFolder } from '../platform/package-info.js';

export interface PromptSummary {
  name: string;
  description: string;
  arguments: { name: string; description: string; required: boolean }[];
}

export interface Prompt extends PromptSummary {
  /** Markdown, from the package's folder. */
  file: string;
}

function prompt(
  name: string,
  file: string,
  description: string,
  argument: [name: string, description: string],
): Prompt {
  return { name, file, description, arguments: [{ name: argument[0], description: argument[1], required: false }] };
}

export const allPrompts: Prompt[] = [
  prompt('research', 'prompts/research.md', 'Investigate remote repositories and packages.', [
    'question',
    'What to find out.',
  ]),
  prompt('research_local', 'prompts/research-local.md', 'Investigate code on this disk.', [
    'question',
    'What to find out.',
  ]),
  prompt('reviewPR', 'prompts/review-pr.md', 'Review a pull request by what it changes and breaks.', [
    'prUrl',
    "The pull request's URL.",
  ]),
  prompt('plan', 'prompts/plan.md', 'Prepare one fix, feature or refactor.', ['goal', 'The change to prepare.']),
  prompt('make-plan', 'skills/make-plan/SKILL.md', 'Write a phased plan built on evidence.', [
    'goal',
    'The work to plan.',
  ]),
  prompt('do', 'skills/do/SKILL.md', 'Carry out a phased plan, verifying each phase.', [
    'plan',
    'The plan, or its file.',
  ]),
];

export function findPrompt(name: string): Prompt | undefined {
  return allPrompts.find((candidate) => candidate.name === name);
}

export function summaryOf({ name, description, arguments: args }: Prompt): PromptSummary {
  return { name, description, arguments: args };
}

/** The text, without the front matter that a prompt has when it is also a skill. */
export function readPrompt({ file }: Pick<Prompt, 'file'>): string {
  return readFileSync(join(packageFolder, file), 'utf8')
    .replace(/^---\r?\n.*?\r?\n---\r?\n/s, '')
    .trim();
}

export function systemPrompt(): string {
  return readPrompt({ file: 'prompts/system.md' });
}
