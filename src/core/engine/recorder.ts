import type { Activity, Fact, FromAttempt, RunEvent, RunInfo } from '../model/events.ts';
import { applyEvent } from '../model/fold.ts';
import { type RunState, stateOfAttempt } from '../model/state.ts';
import { openJournal } from '../store/journal.ts';

export interface Listeners {
  onEvent?(event: RunEvent, state: RunState): void;
  onActivity?(activity: Activity): void;
}

/** The journal, and the state that it folds to. */
export interface Recorder {
  readonly state: RunState;
  /** Set where this is the view of one attempt among several. */
  readonly attempt?: number;
  append(fact: Fact & FromAttempt): void;
  /** Turns are numbered through the whole run, whichever attempt takes them. */
  nextTurn(): number;
  notice(text: string): void;
  show(activity: Activity): void;
  mask(text: string): string;
  close(): void;
}

/** The fields that hold other people's words. Ids and paths are left as they are. */
const PROSE = new Set([
  'message',
  'summary',
  'excerpt',
  'patch',
  'text',
  'detail',
  'question',
  'name',
  'goal',
  'command',
  'denied',
  'permissions',
]);

/** Marks all that it records as this attempt's, and shows the run as that attempt sees it. */
export function recorderFor(whole: Recorder, attempt: number): Recorder {
  return {
    ...whole,
    attempt,
    get state() {
      return stateOfAttempt(whole.state, attempt);
    },
    append: (fact) => whole.append({ ...fact, attempt }),
  };
}

export function startRecording(
  runFolder: string,
  info: RunInfo,
  mask: Recorder['mask'],
  listeners: Listeners,
): Recorder {
  const journal = openJournal(runFolder);
  const masked = (value: unknown, key = ''): unknown => {
    if (typeof value === 'string') return PROSE.has(key) ? mask(value) : value;
    if (Array.isArray(value)) return value.map((each) => masked(each, key));
    if (value === null || typeof value !== 'object') return value;
    return Object.fromEntries(Object.entries(value).map(([name, each]) => [name, masked(each, name)]));
  };
  const write = (before: RunState | null, fact: Fact): RunState => {
    const event = journal.append(masked(fact) as Fact);
    const after = applyEvent(before, event) as RunState;
    listeners.onEvent?.(event, after);
    return after;
  };

  let state = write(null, { type: 'run.started', ...info });
  const append = (fact: Fact) => {
    const isKnown =
      (fact.type === 'notice' && state.notices.includes(mask(fact.text))) ||
      (fact.type === 'file.saved' && state.theirs.includes(fact.path));
    if (!state.ending && !isKnown) state = write(state, fact);
  };
  return {
    get state() {
      return state;
    },
    append,
    nextTurn: () => state.turns.length + 1,
    notice: (text) => append({ type: 'notice', text }),
    show: (activity) => listeners.onActivity?.(activity),
    mask,
    close: journal.close,
  };
}
