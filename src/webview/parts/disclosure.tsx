import type { ComponentChildren } from 'preact';
import { useChoice } from '../host/host.ts';
import { Icon } from './icon.tsx';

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
