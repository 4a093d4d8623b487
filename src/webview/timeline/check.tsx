import {
  type Check,
  type ConditionResult,
  confirmsPass,
  type Failure,
  type Finding,
  isUnmet,
} from '../../core/model/check.ts';
import { FINDING_TITLES, STATUS_WORDS } from '../../core/model/report.ts';
import { FileLocation } from '../parts/action.tsx';
import { Icon } from '../parts/icon.tsx';
import { FoldedList } from '../parts/layout.tsx';
import { Prose } from '../parts/prose.tsx';

const ICONS = { holds: 'done', fails: 'fails', deferred: 'open', error: 'blocked' } as const;
const MARKS = { old: 'failed at the start', new: 'new', flaky: 'flaky' };

/** The conditions, and what the guard and the checker found. Whatever stands in the way of a pass comes first. */
export function CheckResult({ check: { conditions, findings } }: { check: Check }) {
  const drawConditions = (unmet: boolean) =>
    conditions
      .filter((condition) => isUnmet(condition) === unmet)
      .map((condition) => <Condition key={condition.name} {...condition} />);
  const drawFindings = (blocking: boolean) =>
    findings
      .filter(({ blocks }) => blocks === blocking)
      .map((finding, index) => <FindingItem key={index} {...finding} />);
  return (
    <ul class="stack">
      {drawConditions(true)}
      {drawFindings(true)}
      {drawConditions(false)}
      {drawFindings(false)}
    </ul>
  );
}

function Condition({ name, status, summary, failures, failing, excerpt }: ConditionResult) {
  return (
    <li class="marked">
      <Icon name={ICONS[status]} label={STATUS_WORDS[status]} />
      <div>
        <strong>{name}</strong> <span class="muted beside">{summary}</span>
        {(status !== 'holds' || failures.length > 0) && (
          <FoldedList class="failures" items={failures} most={3} total={failing}>
            {(failure) => <FailureItem {...failure} />}
          </FoldedList>
        )}
        {status !== 'holds' && excerpt?.trim() && <pre class="excerpt">{excerpt.trim()}</pre>}
      </div>
    </li>
  );
}

function FailureItem({ name, message, file, line, mark }: Failure) {
  return (
    <>
      <span>{name}</span> {mark && <span class="tag">{MARKS[mark]}</span>} <FileLocation file={file} line={line} />
      {message.trim() && <pre class="message">{message.trim().replace(/\n\s*\n/g, '\n')}</pre>}
    </>
  );
}

function FindingItem({ kind, blocks, message, file, line }: Finding) {
  return (
    <li class="marked">
      <Icon
        name={blocks ? 'blocked' : confirmsPass({ kind }) ? 'done' : 'info'}
        label={blocks ? 'Not accepted' : undefined}
      />
      <div>
        <strong>{FINDING_TITLES[kind] ?? kind}</strong> <FileLocation file={file} line={line} />
        <p class="muted prose">
          <Prose text={message} />
        </p>
      </div>
    </li>
  );
}
