import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';

/** Brings the marked line into view. */
export function Scroller({ children }: { children: ComponentChildren }): VNode {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => box.current?.querySelector('.marked')?.scrollIntoView({ block: 'center', inline: 'start' }), []);
  return (
    <div class="scroller" ref={box} tabIndex={0}>
      {children}
    </div>
  );
}
