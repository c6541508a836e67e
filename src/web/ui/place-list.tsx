import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { useLoad } from '../api/use-load.js';
import { amend, countIn, useRoute } from '../route.js';
import { formatCount } from './format.js';
import { Failure } from './states.js';

const FIRST_ROWS = 12;
/** So few more are shown at once, in the room that a button would take. */
const SPARE_ROWS = 3;
const LEAST_STEP = 100;

/** Reads a whole list, from `offset` on and as far as one reply holds. */
export type Pages<Row> = (offset: number, signal: AbortSignal) => Promise<Row[]>;

interface ListProps<Row> {
  title: string;
  /** The parameter that holds how many rows are shown. Default: after the title. */
  name?: string;
  /** Those that the view has in hand. */
  rows: Row[];
  children(row: Row): VNode;
  /** How many to show until more are asked for. */
  firstRows?: number;
  isCard?: boolean;
  /** What stands above it says what it is. */
  isUntitled?: boolean;
  /** What stands below the rows. With it, an empty list is shown too. */
  note?: ComponentChildren;
}

/** A list that may be longer than its rows must say how to get the others: by reading on, or by going elsewhere. */
type Rest<Row> = { total?: undefined; rest?: undefined } | { total: number; rest: Pages<Row> | VNode };

async function readUpTo<Row>(wanted: number, pages: Pages<Row>, signal: AbortSignal): Promise<Row[]> {
  const rows: Row[] = [];
  while (rows.length < wanted) {
    const page = await pages(rows.length, signal);
    if (page.length === 0) break;
    rows.push(...page);
  }
  return rows;
}

/** The first rows under a title that counts them all, and a button for more. With nothing to count, it is left out. */
export function PlaceList<Row>(props: ListProps<Row> & Rest<Row>): VNode | undefined {
  const { title, name = `rows.${title}`, rows: first, total: counted = first.length, rest, note, isCard } = props;
  const { firstRows = FIRST_ROWS } = props;
  const pages = typeof rest === 'function' ? rest : undefined;
  const reachable = pages ? counted : first.length;
  const asked = countIn(useRoute().params[name], firstRows);
  const wanted = reachable <= asked + SPARE_ROWS ? reachable : asked;
  // The rows in hand will do until more are asked for, however few they are.
  const isRead = pages !== undefined && asked > firstRows && wanted > first.length;
  const loaded = useLoad(async (signal) => isRead && readUpTo(wanted, pages, signal), [isRead, wanted]);
  const lastRead = useRef<Row[]>(undefined);
  if (loaded.value) lastRead.current = loaded.value;
  const rows = ((isRead && lastRead.current) || first).slice(0, wanted);
  const isLoading = isRead && !loaded.value && !loaded.error;
  const total = loaded.value && loaded.value.length < wanted ? loaded.value.length : counted;
  const hasMore = rows.length < (pages ? total : first.length);

  const list = useRef<HTMLDivElement>(null);
  const firstNew = useRef<number>(undefined);
  useEffect(() => {
    if (isLoading || firstNew.current === undefined) return;
    const row = list.current?.children[firstNew.current] ?? list.current?.lastElementChild;
    (row?.querySelector('a') ?? (row as HTMLElement | null))?.focus();
    firstNew.current = undefined;
  }, [isLoading, asked]);
  function showMore(): void {
    firstNew.current = rows.length;
    amend({ [name]: String(asked + Math.max(LEAST_STEP, asked)) });
  }

  if (total === 0 && !note) return undefined;
  return (
    <section aria-label={title}>
      {!props.isUntitled && (
        <h2 class="label">
          {title} ({rows.length < total && `${formatCount(rows.length)} of `}
          {formatCount(total)})
        </h2>
      )}
      <div class={isCard ? 'card flush' : undefined} ref={list}>
        {rows.map(props.children)}
      </div>
      {loaded.error && <Failure message={loaded.error.message} retry={loaded.retry} />}
      {hasMore && !loaded.error && (
        <button class="more" aria-label={`Show more: ${title}`} onClick={isLoading ? undefined : showMore}>
          {isLoading ? 'Reading…' : 'Show more'}
        </button>
      )}
      {!hasMore && rows.length < total && <p class="muted">{rest as VNode}</p>}
      {note}
    </section>
  );
}
