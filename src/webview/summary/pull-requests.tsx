import { CHECK_WORDS, openedPullRequests, summarizePull } from '../../core/model/pull-request.ts';
import type { RunState } from '../../core/model/state.ts';
import { Icon } from '../parts/icon.tsx';
import { FoldedList, Section } from '../parts/layout.tsx';

const ICONS = {
  pending: 'waiting',
  passed: 'done',
  failed: 'fails',
  old: 'blocked',
  skipped: 'flat',
  halted: 'stopped',
} as const;

export function PullRequests({ state }: { state: RunState }) {
  return (
    <>
      {openedPullRequests(state).map((pull) => (
        <Section key={pull.number} title={`Pull request ${pull.number}`} aside={summarizePull(pull)}>
          <p>{/^https?:/.test(pull.url ?? '') && <a href={pull.url}>{pull.url}</a>}</p>
          <FoldedList class="stack" items={pull.checks} most={12}>
            {({ name, status }) => (
              <div class="marked">
                <Icon name={ICONS[status]} />
                <div>
                  {name} <span class="muted">{CHECK_WORDS[status]}</span>
                </div>
              </div>
            )}
          </FoldedList>
        </Section>
      ))}
    </>
  );
}
