import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

/** A form's field `q`. It follows the address, and leaves what is being typed alone. */
export function QueryInput({
  value = '',
  label,
  placeholder,
}: {
  value?: string;
  label: string;
  placeholder: string;
}): VNode {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => void (input.current!.value = value), [value]);
  return (
    <input
      ref={input}
      class="grow"
      type="search"
      name="q"
      aria-label={label}
      placeholder={placeholder}
      autocomplete="off"
    />
  );
}
