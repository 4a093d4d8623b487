import type { Item } from '../../core/model/events.ts';
import { Icon } from '../parts/icon.tsx';
import { FoldedList, Section } from '../parts/layout.tsx';

const ICONS = { open: 'open', accepted: 'done', parked: 'blocked' } as const;

export function ChecklistSummary({ items }: { items: Item[] }) {
  if (items.length === 0) return null;
  const accepted = items.filter(({ status }) => status === 'accepted').length;
  return (
    <Section title="Checklist" aside={`${accepted} of ${items.length} accepted`}>
      <FoldedList class="stack" items={items} most={12}>
        {({ title, status, detail }) => (
          <div class="marked">
            <Icon name={ICONS[status]} label={status} />
            <div>
              {title} {status === 'parked' && <span class="tag">parked</span>}
              {detail && <p class="muted">{detail}</p>}
            </div>
          </div>
        )}
      </FoldedList>
    </Section>
  );
}
