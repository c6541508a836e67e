// The window never scrolls, its panes do. So the browser's own PageDown works only while the focus is in one.

const PAGE_SHARE = 0.9;
const PANES = '.scroller, .below, .pane, .with-side, .with-picture, .workbench';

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

export function scrollByPage(event: KeyboardEvent): void {
  const direction = { PageDown: 1, PageUp: -1 }[event.key];
  if (!direction || event.ctrlKey || event.metaKey || document.activeElement?.matches('textarea, select')) return;
  const pane = paneToScroll();
  if (!pane) return;
  event.preventDefault();
  pane.scrollBy({ top: direction * pane.clientHeight * PAGE_SHARE });
}
