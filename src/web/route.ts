// All that a view shows is named in the fragment, `#/view?name=value`, so links, Back and reloading work.
import { useEffect, useState } from 'preact/hooks';

export type Params = Record<string, string | undefined>;

export interface Route {
  view: string;
  params: Params;
}

function currentRoute(): Route {
  const [, view = '', query] = /^#\/([^?]*)\??(.*)$/s.exec(location.hash) ?? [];
  return { view, params: Object.fromEntries(new URLSearchParams(query)) };
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const follow = (): void => setRoute(currentRoute());
    addEventListener('hashchange', follow);
    follow();
    return () => removeEventListener('hashchange', follow);
  }, []);
  return route;
}

export function href(view: string, params: Params = {}): string {
  const query = String(
    new URLSearchParams(Object.entries(params).filter((entry): entry is [string, string] => !!entry[1])),
  );
  return `#/${view}${query && `?${query}`}`;
}

/** The present address, with some of its parameters changed. */
export function hrefHere(changes: Params): string {
  const { view, params } = currentRoute();
  return href(view, { ...params, ...changes });
}

/** The browser's own event comes later, and until then a control would be drawn with its old value. */
const announce = (): void => void dispatchEvent(new Event('hashchange'));

export function go(view: string, params: Params): void {
  location.hash = href(view, params);
  announce();
}

/** Changes the present address, and adds no step for Back. */
export function amend(changes: Params): void {
  history.replaceState(null, '', hrefHere(changes));
  announce();
}

/** A parameter that counts, from `least`. */
export const countIn = (text: string | undefined, least = 0): number => Math.max(least, Math.trunc(Number(text)) || 0);
