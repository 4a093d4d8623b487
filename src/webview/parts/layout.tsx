import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { useChoice } from '../host/host.ts';
import { Icon } from './icon.tsx';

interface SectionProps {
  title: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}

interface DisclosureProps {
  /** Unique on the page: the reader's choice is remembered under it. */
  id: string;
  class: string;
  startsOpen?: boolean;
  summary: ComponentChildren;
  /** Buttons at the end of the summary's row. */
  tools?: ComponentChildren;
  children: ComponentChildren;
}

interface FoldedListProps<T> {
  class: string;
  items: T[];
  most: number;
  /** How many there are in all, where the journal kept only the first. */
  total?: number;
  children: (item: T) => ComponentChildren;
}

export function Section({ title, aside, children }: SectionProps) {
  return (
    <section aria-label={title}>
      <header class="section-head">
        <h2>{title}</h2>
        {aside && <span class="muted">{aside}</span>}
      </header>
      {children}
    </section>
  );
}

/** A row that opens. What is inside is not drawn, and loads nothing, while it is closed. */
export function Disclosure({ id, class: name, startsOpen = false, summary, tools, children }: DisclosureProps) {
  const [open, setOpen] = useChoice(id, startsOpen);
  return (
    <div class={`disclosure ${name}`}>
      <div class="disclosure-head">
        <button type="button" class="toggle" aria-expanded={open} onClick={() => setOpen(!open)}>
          <Icon name="chevron" />
          {summary}
        </button>
        {tools}
      </div>
      {open && <div class="disclosure-body">{children}</div>}
    </div>
  );
}

/** The first few of a list, with a button for the rest. */
export function FoldedList<T>({ class: name, items, most, total = items.length, children }: FoldedListProps<T>) {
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
