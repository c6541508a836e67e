// A view is drawn anew when a link in it is followed, and the focus goes with the link. This finds it a new place: the
// new view's heading or, after Back, the link that was followed, which also scrolls to where the reader was.

interface Step {
  followed?: string;
}

function placeFocus(): void {
  const { followed } = (history.state ?? {}) as Step;
  const link = followed && document.querySelector<HTMLElement>(`main a[href="${CSS.escape(followed)}"]`);
  if (link) return link.focus();
  if (document.querySelector('main .loading')) return;
  const heading = document.querySelector<HTMLElement>('main h1, main h2');
  heading?.setAttribute('tabindex', '-1');
  // Safari gives a clicked link no focus, and the list that it is in must not jump.
  heading?.focus({ preventScroll: true });
}

export function keepFocus(): void {
  const drawing = new MutationObserver(() => {
    if (document.activeElement === document.body) placeFocus();
  });
  addEventListener('click', ({ target }) => {
    const followed = (target as Element).closest('main a')?.getAttribute('href');
    if (followed) history.replaceState({ followed } satisfies Step, '');
  });
  addEventListener('popstate', () => drawing.observe(document.body, { childList: true, subtree: true }));
  // Whoever points or scrolls has taken over.
  for (const type of ['pointerdown', 'wheel']) addEventListener(type, () => drawing.disconnect(), { passive: true });
}
