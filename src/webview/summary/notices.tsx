import type { RunState } from '../../core/model/state.ts';
import { Icon, type IconName } from '../parts/icon.tsx';
import { FoldedList } from '../parts/layout.tsx';

const LANDING_ICONS = {
  applied: 'done',
  committed: 'done',
  branched: 'done',
  kept: 'blocked',
  nothing: 'info',
  failed: 'fails',
} as const;

/** Where the result went, and whatever else the run had to say. */
export function Notices({ state: { ending, notices } }: { state: RunState }) {
  const landing = ending?.landing;
  const lines: { icon: IconName; text: string }[] = [
    ...(landing ? [{ icon: LANDING_ICONS[landing.result], text: landing.summary }] : []),
    ...[...new Set(notices)].map((text) => ({ icon: 'info' as const, text })),
  ];
  if (lines.length === 0) return null;
  return (
    <section class="notices" aria-label="Notices">
      <FoldedList class="stack" items={lines} most={3}>
        {({ icon, text }) => (
          <p class="marked">
            <Icon name={icon} />
            <span>{text}</span>
          </p>
        )}
      </FoldedList>
    </section>
  );
}
