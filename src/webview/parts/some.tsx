import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';

interface SomeProps<T> {
  class: string;
  items: T[];
  most: number;
  /** How many there are in all, where the journal kept only the first. */
  total?: number;
  children: (item: T) => ComponentChildren;
}

/** The first few of a list, with a button for the rest. */
export function Some<T>({ class: name, items, most, total = items.length, children }: SomeProps<T>) {
  const [all, setAll] = useState(false);
  if (items.length === 0) return null;
  const folds = items.length > most + 1;
  const shown = folds && !all ? items.slice(0, most) : items;
  return (
    <ul class={name}>
      {shown.map((item, index) => (
        <li key={index}>{children(item)}</li>
      ))}
      {shown === items && total > items.length && <li class="muted">and {total - items.length} more</li>}
      {folds && (
        <li>
          <button type="button" class="link" aria-expanded={all} onClick={() => setAll(!all)}>
            {all ? 'Show fewer' : `Show ${items.length - most} more`}
          </button>
        </li>
      )}
    </ul>
  );
}
