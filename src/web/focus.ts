// A view is drawn anew when a link in it is followed, and the focus goes with the link. This finds it a new place: the
// new view's heading or, after Back, the link that was followed, which also scrolls to where the reader was.

interface Step {
  followed?: string;
}

function placeForFocus(): HTMLElement | null | undefined {
  const { followed } = (history.state ?? {}) as Step;
  const link = followed && document.querySelector<HTMLElement>(`main a[href="${CSS.escape(followed)}"]`);
  if (link) return link;
  if (document.querySelector('main .loading')) return undefined;
  const heading = document.querySelector<HTMLElement>('main h1, main h2');
  heading?.setAttribute('tabindex', '-1');
  return heading;
}

export function keepFocus(): void {
  const drawing = new MutationObserver(() => {
    if (document.activeElement === document.body) placeForFocus()?.focus();
  });
  addEventListener('click', ({ target }) => {
    const followed = (target as Element).closest('main a')?.getAttribute('href');
    if (followed) history.replaceState({ followed } satisfies Step, '');
  });
  addEventListener('popstate', () => drawing.observe(document.body, { childList: true, subtree: true }));
  // Whoever points or scrolls has taken over.
  for (const type of ['pointerdown', 'wheel']) addEventListener(type, () => drawing.disconnect(), { passive: true });
}
