// The keys that work in every view. Escape belongs to the pane that it closes.

const PAGE_SHARE = 0.9;
const PANES = '.scroller, .below, .pane, .with-side, .with-picture, .workbench';
const ROWS = 'a.item, a.call, a.route, .hop a, .commits a, button.more, summary';
const GROUPS = 'article, section:not(article *)';
/** These have their own use for the arrows. */
const TAKES_ARROWS = 'textarea, select, input:not([type=search]), .scroller, .pane[tabindex="0"]';

const canScroll = (pane: Element): boolean =>
  pane.scrollHeight > pane.clientHeight && getComputedStyle(pane).overflowY === 'auto';

/** The focused part of the open detail, else that detail, else the focused pane, else the first long one. */
function paneToScroll(): Element | undefined {
  const panes = [...(document.querySelector('.detail') ?? document).querySelectorAll(PANES)].filter(canScroll);
  return (
    panes.findLast((pane) => pane.contains(document.activeElement)) ??
    panes.find((pane) => !pane.matches('.side')) ??
    panes[0]
  );
}

/** The window never scrolls, its panes do. So the browser's own PageDown works only while the focus is in one. */
function scrollByPage(direction: number, focused: Element): boolean {
  const pane = focused.matches('textarea, select') ? undefined : paneToScroll();
  pane?.scrollBy({ top: direction * pane.clientHeight * PAGE_SHARE });
  return pane !== undefined;
}

function isInSight(element: Element): boolean {
  const { top, bottom } = element.getBoundingClientRect();
  const frames = [element.closest(PANES), element.closest('main')].flatMap(
    (each) => each?.getBoundingClientRect() ?? [],
  );
  return frames.every((frame) => bottom > frame.top && top < frame.bottom);
}

/** The first row of a list or a card. */
const opensGroup = (row: Element): boolean => row.closest(GROUPS)?.querySelector(ROWS) === row;

/** To the next row or group, within the detail if the focus is there. Up from the first leads to the search field. */
function moveByRow(direction: number, focused: Element, byGroup: boolean): boolean {
  if (focused.matches(TAKES_ARROWS)) return false;
  const detail = focused.closest('.detail');
  const rows = [...document.querySelectorAll<HTMLElement>(`main :is(${ROWS}, [type=search])`)].filter(
    (row) => row.closest('.detail') === detail && row.checkVisibility(),
  );
  const side = direction > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const stops = rows.filter((row) => focused.compareDocumentPosition(row) & side && (!byGroup || opensGroup(row)));
  const neighbour = direction > 0 ? stops.find((row) => row.matches(ROWS)) : stops.at(-1);
  // Whoever has scrolled away from the focus goes on from what they see.
  const isLost = focused === document.body || (focused.matches(`${ROWS}, h1, h2`) && !isInSight(focused));
  const next = (isLost && rows.find((row) => row.matches(ROWS) && isInSight(row))) || neighbour;
  next?.focus();
  return next !== undefined;
}

function focusSearch(focused: Element): boolean {
  const field = document.querySelector<HTMLInputElement>('main [type=search], main .field :is(input, textarea)');
  if (!field || focused.matches('textarea, input:not([type=radio], [type=checkbox])')) return false;
  field.focus();
  field.select();
  return true;
}

/** Each says whether it did something. */
const ACTIONS: Record<string, (focused: Element, isShifted: boolean) => boolean> = {
  PageDown: (focused) => scrollByPage(1, focused),
  PageUp: (focused) => scrollByPage(-1, focused),
  ArrowDown: (focused, isShifted) => moveByRow(1, focused, isShifted),
  ArrowUp: (focused, isShifted) => moveByRow(-1, focused, isShifted),
  '/': focusSearch,
};

export function takeKey(event: KeyboardEvent): void {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (ACTIONS[event.key]?.(document.activeElement ?? document.body, event.shiftKey)) event.preventDefault();
}
