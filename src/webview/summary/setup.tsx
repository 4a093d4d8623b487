import type { ComponentChildren } from 'preact';
import { describeAgent } from '../../core/model/attempts.ts';
import type { Caps } from '../../core/model/caps.ts';
import { describeBase, formatDuration, plural } from '../../core/model/format.ts';
import type { RunState } from '../../core/model/state.ts';
import { Link } from '../parts/action.tsx';
import { Disclosure } from '../parts/layout.tsx';

/** How the run was set up, for the reader who wants to know. */
export function Setup({ state: { info, spend } }: { state: RunState }) {
  const facts: [string, ComponentChildren][] = [
    ['Goal', info.goal],
    ['Base', info.against && describeBase(info.against)],
    ['Maker', info.caps.turns === 0 ? 'None: this run only checks' : describeAgent(info.maker)],
    ['Allowed to', info.permissions.join('\n')],
    ['Checker', info.checker ? describeAgent(info.checker) : 'None'],
    ['Other caps', otherCaps(info.caps).join('\n')],
    ['Tokens used', spend.tokens?.toLocaleString() ?? 'Unknown'],
    ['Loop file', info.loopFile],
    ['Folder', info.folder],
    ['Worktree', info.worktree],
    ['Run', info.runId],
    ['Continues', info.continues && <Link does={{ action: 'open-previous' }}>{info.continues}</Link>],
  ];
  return (
    <Disclosure id="setup" class="setup" summary="About this run">
      <dl>
        {facts
          .filter(([, value]) => value)
          .map(([name, value]) => (
            <div key={name}>
              <dt class="muted">{name}</dt>
              <dd>{value}</dd>
            </div>
          ))}
      </dl>
    </Disclosure>
  );
}

function otherCaps({ steps, turnTimeMs, silenceMs, reviews, waitMs }: Caps): string[] {
  return [
    ...(steps === null ? [] : [`${plural(steps, 'tool call')} a turn`]),
    ...(turnTimeMs === null ? [] : [`${formatDuration(turnTimeMs)} a turn`]),
    `${formatDuration(silenceMs)} of silence`,
    plural(reviews, 'veto', 'vetoes'),
    `${formatDuration(waitMs)} of waiting for a quota`,
  ];
}
