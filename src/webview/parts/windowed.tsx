import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';

/** Up to this many rows are all drawn, so that Find and a screen reader see every one. */
export const FEW_ROWS = 600;

const CHUNK_ROWS = 80;
/** The line height of `.code`. A chunk's real height replaces this estimate once it has been drawn. */
const ROW_PIXELS = 19;

const watchers = new WeakMap<Element, (entry: IntersectionObserverEntry) => void>();
const nearby = { root: document, rootMargin: '600px', scrollMargin: '600px' };
const observer = new IntersectionObserver((entries) => {
  for (const entry of entries) watchers.get(entry.target)?.(entry);
}, nearby);

interface WindowedProps<T> {
  rows: T[];
  drawAll?: boolean;
  draw: (rows: T[]) => ComponentChildren;
}

/** A long list, of which only the parts near the viewport are in the page. */
export function Windowed<T>({ rows, drawAll = rows.length <= FEW_ROWS, draw }: WindowedProps<T>) {
  const chunks = useMemo(() => inChunks(rows), [rows]);
  return drawAll ? draw(rows) : chunks.map((chunk, index) => <Chunk key={index} rows={chunk} draw={draw} />);
}

function Chunk<T>({ rows, draw }: WindowedProps<T>) {
  const element = useRef<HTMLDivElement>(null);
  const [{ near, height }, setPlace] = useState<{ near: boolean; height?: number }>({ near: false });
  useLayoutEffect(() => {
    const target = element.current;
    if (!target) return;
    watchers.set(target, ({ isIntersecting, boundingClientRect }) =>
      setPlace((place) =>
        place.near === isIntersecting ? place : { near: isIntersecting, height: boundingClientRect.height },
      ),
    );
    observer.observe(target);
    return () => observer.unobserve(target);
  }, []);
  return (
    <div ref={element} style={{ height: near ? 'auto' : `${height ?? rows.length * ROW_PIXELS}px` }}>
      {near && draw(rows)}
    </div>
  );
}

function inChunks<T>(rows: T[]): T[][] {
  const count = Math.ceil(rows.length / CHUNK_ROWS);
  return Array.from({ length: count }, (_, index) => rows.slice(index * CHUNK_ROWS, (index + 1) * CHUNK_ROWS));
}
