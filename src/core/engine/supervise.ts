import { Refusal } from '../model/refusal.ts';
import type { RunState } from '../model/state.ts';
import { pairsOf } from './agents.ts';
import { moveToCopy, openAttempt, wantsCopy } from './attempt/open.ts';
import { runSetup } from './attempt/setup.ts';
import { checkFirst } from './check/first.ts';
import { decide, decideWithoutMaker } from './decide.ts';
import { afterEnding, endAfterFault, endRun } from './end/end.ts';
import { decideAndPublish, loopUntilDecided } from './loop.ts';
import { type Policy, workSideBySide } from './parallel/group.ts';
import { itemsSideBySide } from './parallel/items.ts';
import { race } from './parallel/race.ts';
import type { Listeners } from './recorder.ts';
import type { Attempt, Run } from './run.ts';
import { withRun } from './start/open.ts';
import type { OpenOptions } from './start/options.ts';

/** What keeps a run from beginning its work. Nothing has been spent, so a front end shows it as a refusal. */
const REFUSED_AT_START = ['no-command', 'setup-failed', 'no-copy'];

const NO_CHECKER = 'No checker reads the changes, because no agent is installed and logged in.';

/** One run, from the lock to the ending. */
export function superviseRun(options: OpenOptions): Promise<RunState> {
  let isListening = true;
  const onEvent: Listeners['onEvent'] = (...news) => void (isListening && options.onEvent?.(...news));
  return withRun({ ...options, onEvent }, async (run, point) => {
    const { record, control } = run;
    let attempt: Attempt | undefined;
    listenToPerson(run, () => attempt);
    try {
      const { notes = [], ending } = options.earlier?.state ?? {};
      for (const { text, question } of notes) record.append({ type: 'note', text, question });
      const question = ending?.reason === 'question' ? ending.detail : undefined;
      if (options.note) record.append({ type: 'note', text: options.note, question });
      if (options.against && !options.agents.checker && !options.loop.checker) record.notice(NO_CHECKER);
      attempt = await openAttempt(run, options.agents, point);
      await run.publisher?.begin(attempt);
      await runSetup(attempt);
      await checkFirst(attempt);

      const { maker } = options.agents;
      let decision = await decideAndPublish(attempt, () =>
        (maker ? decide : decideWithoutMaker)(record.state, control.pressure()),
      );
      const policy = decision ? undefined : policyFor(attempt);
      if (policy) ({ attempt, decision } = await workSideBySide(attempt, policy));
      else if (!decision && wantsCopy(attempt)) attempt = await moveToCopy(attempt);
      decision ??= await loopUntilDecided(attempt);
      await endRun(attempt, decision);
    } catch (error) {
      // The journal says how it ended. For the front end it never began.
      isListening = !(error instanceof Refusal && REFUSED_AT_START.includes(error.code));
      await endAfterFault(run, attempt, error);
      if (!isListening) throw error;
    } finally {
      await afterEnding(run);
    }
    return record.state;
  });
}

function listenToPerson({ control, record }: Run, current: () => Attempt | undefined): void {
  control.listen((message) => {
    if (message.type === 'pause' || message.type === 'resume')
      record.append({ type: 'pause.asked', asked: message.type === 'pause' });
    if (message.type === 'note') record.append({ type: 'note', text: message.text });
    // Attempts in copies find the person's edits by comparing their folder.
    if (message.type !== 'saved' || record.state.attempts) return;
    current()?.files.noteSaved(
      message.path,
      message.before === undefined ? undefined : Buffer.from(message.before, 'base64'),
    );
  });
}

/** What `parallel` means for this run. Nothing, where there is work for only one maker. */
function policyFor({ run, agents }: Attempt): Policy | undefined {
  const { loop, plan } = run;
  const openItems = plan.items.filter(({ status }) => status === 'open').length;
  const hasList = plan.items.length > 0;
  const count = Math.min(loop.parallel ?? 1, hasList ? openItems : Infinity);
  return count > 1 ? (hasList ? itemsSideBySide : race)(run, pairsOf(agents), count) : undefined;
}
