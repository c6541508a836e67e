import { ToolError } from '../platform/errors.js';
import { fullName, optionalRepository, type Repository } from './names.js';

export const MAX_RESULTS = 1000;
const PLAIN_TERM = /^(?!(AND|OR|NOT)$)[\p{L}\p{N}_][\p{L}\p{N}_.-]*$/u;
const PLAIN_VALUE = /^[\w@.][\w@./[\]-]*$/;
const RANGE = /^(?:[<>]=?)?\d[\dTZ:+-]*$|^(?:\*|\d[\dTZ:+-]*)\.\.(?:\*|\d[\dTZ:+-]*)$/;

/** GitHub's search has no escapes, and ignores both characters that could end a quotation. */
const quoted = (text: string): string => `"${text.replace(/["\\\s]+/g, ' ').trim()}"`;

/** A search in GitHub's syntax. Whatever the caller wrote stays a term or a value: it adds no qualifier or operator. */
export class SearchQuery {
  readonly #parts: string[] = [];

  get size(): number {
    return this.#parts.length;
  }

  /** Each is one word or one exact phrase. */
  terms(terms: string[] = []): this {
    const parts = terms.map((term) => (PLAIN_TERM.test(term) ? term : quoted(term)));
    this.#parts.push(...parts.filter((part) => part !== '""'));
    return this;
  }

  /** Words, and phrases in double quotes. */
  text(text = ''): this {
    return this.terms(text.match(/"[^"]*"|\S+/g) ?? []);
  }

  values(qualifiers: Record<string, string | string[] | undefined>): this {
    for (const [name, values] of Object.entries(qualifiers)) {
      for (const value of [values ?? []].flat().filter(Boolean)) {
        this.#parts.push(`${name}:${PLAIN_VALUE.test(value) ? value : quoted(value)}`);
      }
    }
    return this;
  }

  /** Numbers or dates. */
  ranges(qualifiers: Record<string, string | undefined>): this {
    for (const [name, value] of Object.entries(qualifiers)) {
      const range = value?.replace(/\s/g, '');
      if (!range) continue;
      if (!RANGE.test(range)) {
        throw new ToolError('invalid', `${name}: "${value}" is not a range. Write 10, >10, <=2024-01-31 or 1..9.`);
      }
      this.#parts.push(`${name}:${range}`);
    }
    return this;
  }

  /** Qualifiers of our own, each added if it is set. */
  flags(flags: Record<string, boolean | undefined>): this {
    this.#parts.push(...Object.keys(flags).filter((flag) => flags[flag]));
    return this;
  }

  /** The fields in which the terms must be. */
  within(fields: string[] = []): this {
    return this.flags({ [`in:${fields.join(',')}`]: fields.length > 0 });
  }

  scope(fields: Partial<Repository>): this {
    const repository = optionalRepository(fields);
    return this.values(repository ? { repo: fullName(repository) } : { user: fields.owner });
  }

  toString(): string {
    return this.#parts.join(' ');
  }
}

export interface Paging {
  limit: number;
  page: number;
}

export interface Pagination {
  currentPage: number;
  totalPages: number;
  hasMore: boolean;
  perPage: number;
  totalMatches: number;
}

export interface SearchPage {
  pagination: Pagination;
  /** GitHub ran out of time, so matches may be missing. */
  incomplete?: true;
}

export function searchParameters(
  query: SearchQuery,
  { limit, page }: Paging,
  reachable = MAX_RESULTS,
): { q: string; per_page: number; page: number } {
  if ((page - 1) * limit >= reachable) {
    throw new ToolError('invalid', `GitHub gives only the first ${MAX_RESULTS} results of a search. Narrow it.`);
  }
  return { q: query.toString(), per_page: limit, page };
}

export function paginationOf(total: number, { limit, page }: Paging, reachable: number = total): Pagination {
  const totalPages = Math.ceil(reachable / limit);
  return { currentPage: page, totalPages, hasMore: page < totalPages, perPage: limit, totalMatches: total };
}

export function searchPageOf(
  reply: { total_count: number; incomplete_results: boolean },
  paging: Paging,
  reachable = MAX_RESULTS,
): SearchPage {
  const pagination = paginationOf(reply.total_count, paging, Math.min(reply.total_count, reachable));
  return { pagination, ...(reply.incomplete_results && { incomplete: true }) };
}

/** GitHub has no name for its default order. */
export function sortOf<Sort extends string>(sort?: Sort): Exclude<Sort, 'best-match'> | undefined {
  return sort === 'best-match' ? undefined : (sort as Exclude<Sort, 'best-match'>);
}
