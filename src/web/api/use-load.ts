import { useEffect, useState } from 'preact/hooks';

export interface Loaded<Value> {
  /** While polling it is the last good one, and may stand beside an error. */
  value?: Value;
  error?: Error;
  retry(): void;
}

type Load<Value> = (signal: AbortSignal, previous?: Value) => Promise<Value>;

/** Loads again when `key` changes, and every `pollMs` while the tab is visible. A late reply to an old key is dropped. */
export function useLoad<Value>(load: Load<Value>, key: unknown[], pollMs?: number): Loaded<Value> {
  const [attempt, setAttempt] = useState(0);
  const id = JSON.stringify([attempt, ...key]);
  const [state, setState] = useState<{ id: string; value?: Value; error?: Error }>();

  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    let value: Value | undefined;
    let timer: number | undefined;
    const schedule = (): void => {
      timer = window.setTimeout(() => (document.hidden ? schedule() : void refresh()), pollMs);
    };
    async function refresh(): Promise<void> {
      let error: Error | undefined;
      try {
        value = await load(signal, value);
      } catch (thrown) {
        error = thrown as Error;
      }
      if (signal.aborted) return;
      setState((old) => (old?.id === id && old.value === value && old.error === error ? old : { id, value, error }));
      if (pollMs) schedule();
    }
    void refresh();
    return () => {
      controller.abort();
      clearTimeout(timer);
    };
  }, [id]);

  return { ...(state?.id === id && state), retry: () => setAttempt(attempt + 1) };
}
