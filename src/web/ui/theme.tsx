import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';

const THEME_KEY = 'theme';
const system = matchMedia('(prefers-color-scheme: dark)');
const { dataset } = document.documentElement;

/** The system's theme holds until the person picks the other. */
export function applySavedTheme(): void {
  const apply = (): void => void (dataset.theme = localStorage.getItem(THEME_KEY) ?? systemTheme());
  system.addEventListener('change', apply);
  apply();
}

const systemTheme = (): string => (system.matches ? 'dark' : 'light');

export function useTheme(): string | undefined {
  const [theme, setTheme] = useState(dataset.theme);
  useEffect(() => {
    const observer = new MutationObserver(() => setTheme(dataset.theme));
    observer.observe(document.documentElement, { attributeFilter: ['data-theme'] });
    return () => observer.disconnect();
  }, []);
  return theme;
}

export function ThemeButton(): VNode {
  const other = useTheme() === 'dark' ? 'light' : 'dark';
  function switchTheme(): void {
    dataset.theme = other;
    if (other === systemTheme()) localStorage.removeItem(THEME_KEY);
    else localStorage.setItem(THEME_KEY, other);
  }
  return (
    <button class="quiet icon" aria-label={`Switch to the ${other} theme`} onClick={switchTheme}>
      <svg viewBox="0 0 16 16" width="16" height="16" aria-hidden="true">
        <circle cx="8" cy="8" r="6.25" fill="none" stroke="currentColor" stroke-width="1.5" />
        <path d="M8 2a6 6 0 0 1 0 12z" fill="currentColor" />
      </svg>
    </button>
  );
}
