import type { VNode } from 'preact';
import { amend, type Params } from '../route.js';

export interface InputProps {
  params: Params;
  /** The parameter that holds its text. */
  name: string;
  label: string;
  placeholder: string;
}

/** A form's field `q`. What is typed and not yet sent is kept in the address, as `draft`. */
export function QueryInput({ params, name, label, placeholder }: InputProps): VNode {
  return (
    <input
      class="grow"
      type="search"
      name="q"
      aria-label={label}
      placeholder={placeholder}
      autocomplete="off"
      // An address drops an empty value, so a draft starts with a mark.
      value={params.draft?.slice(1) ?? params[name] ?? ''}
      onInput={(event) => amend({ draft: `:${event.currentTarget.value}` })}
    />
  );
}

/** The text of a form's `QueryInput`, which is then a draft no more. */
export function takeQuery(form: HTMLFormElement): string {
  const text = String(new FormData(form).get('q'));
  amend({ draft: undefined });
  return text;
}

/** A field that acts as it is typed in. It starts the list from its first page. */
export function FilterInput({ params, name, label, placeholder }: InputProps): VNode {
  return (
    <input
      class="filter"
      type="search"
      aria-label={label}
      placeholder={placeholder}
      autocomplete="off"
      value={params[name] ?? ''}
      onInput={(event) => amend({ [name]: event.currentTarget.value, offset: undefined })}
    />
  );
}

export const wordsIn = (filter = ''): string[] => filter.toLowerCase().split(/\s+/).filter(Boolean);

export const holdsWords = (text: string, filter?: string): boolean =>
  wordsIn(filter).every((word) => text.toLowerCase().includes(word));
