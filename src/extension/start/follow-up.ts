import * as vscode from 'vscode';
import { frozenLoop } from '../../core/engine/frozen-loop.ts';
import { deniedPrograms } from '../../core/features/follow-up.ts';
import { recordedRun } from '../../core/features/report/details.ts';
import type { Caps } from '../../core/model/caps.ts';
import { DEFAULT_CAPS } from '../../core/model/caps.ts';
import { blockingFinding } from '../../core/model/check.ts';
import { formatDuration, formatMoney, listSome, plural } from '../../core/model/format.ts';
import { type Offer, outcomeSentence } from '../../core/model/outcome.ts';
import { lastCheck, type RunState } from '../../core/model/state.ts';
import { readRun } from '../../core/store/journal.ts';
import { isRunLive } from '../../core/store/lock.ts';
import { runFolder } from '../../core/store/paths.ts';
import { runInTerminal } from '../runner/in-terminal.ts';
import type { Launcher } from '../runner/launcher.ts';
import { act } from '../runs/actions.ts';
import { offersOf, resetTime } from '../runs/offers.ts';
import { pickRun, type RunRef } from '../runs/target.ts';
import { latestOfEachLoop, type RunTracker } from '../runs/tracker.ts';
import { plain } from '../text/plain.ts';
import { requireTrust } from '../workspace/trust.ts';
import { CAP_FIELDS, capChoices, capFlags, confirm } from './confirmation.ts';

export type FollowUp = Exclude<Offer, 'restore-originals'>;

interface Way {
  /** What is said when there is no run to do it to. */
  none: string;
  /** Asks the person, and gives the verb and its flags. */
  ask(state: RunState, reviewed?: boolean): Promise<[verb: string, ...flags: string[]] | undefined>;
}

const WAYS: Record<FollowUp, Way> = {
  continue: { none: 'There is no unfinished run to continue.', ask: askCaps },
  replan: { none: 'There is no unfinished run to re-plan.', ask: askPlan },
  answer: { none: 'No run is waiting for an answer.', ask: askAnswer },
  allow: { none: 'No run is waiting for a permission.', ask: askPermission },
  unbroken: { none: 'No run has stalled on old failures.', ask: async () => ['continue', '--unbroken'] },
  accept: { none: 'No run has work to accept.', ask: askAcceptance },
};

/** Follows a run that did not end done with a new, linked one, and gives that once it has started. */
export async function followUp(
  kind: FollowUp,
  given: unknown,
  runs: RunTracker,
  launcher: Launcher,
): Promise<RunRef | undefined> {
  requireTrust();
  const candidates = () =>
    latestOfEachLoop(runs.history()).filter((record) => {
      if (record.live) return kind === 'continue' && runs.isPaused(record.runId);
      if (kind === 'continue' || kind === 'replan') return record.outcome !== 'done';
      return offersOf(readRun(record.runFolder)).includes(kind);
    });
  const run = await pickRun(given, candidates, { question: 'Which run?', none: WAYS[kind].none });
  if (!run) return undefined;
  if (kind === 'continue' && isRunLive(run.root, run.runId)) return act('resume', run);

  const state = recordedRun(run.root, run.runId);
  if (kind === 'continue' && neverBegan(state)) return startAfresh(state);
  const args = (await WAYS[kind].ask(state, run.reviewed))?.toSpliced(1, 0, run.runId);
  if (!args) return undefined;
  if (!args.includes('--wait')) return launcher.launch(args, state.info.folder);
  // Until the quota resets there is no run to show or cancel, so the wait gets a terminal of its own.
  await runInTerminal(plain(`Continue ${state.info.loop}`), args, state.info.folder);
  return undefined;
}

/** Continuing keeps a run's conditions, so one whose command could not even start would only fail again. */
function neverBegan({ info, ending, turns, firstCheck }: RunState): boolean {
  const couldNotStart = firstCheck?.conditions.some(({ status }) => status === 'error') ?? true;
  return ending?.reason === 'check-error' && couldNotStart && turns.length === 0 && !info.continues && !info.against;
}

async function startAfresh({ info: { loopFile, folder } }: RunState): Promise<RunRef | undefined> {
  const command = loopFile ? 'donewhen.runLoop' : 'donewhen.configureTestLoop';
  return vscode.commands.executeCommand(command, vscode.Uri.file(loopFile ?? folder));
}

async function askCaps(state: RunState): ReturnType<Way['ask']> {
  const reset = resetTime(state);
  const action = reset ? `Continue at ${reset}, when the quota resets` : 'Continue';
  const title = plain(`Continue ${state.info.loop} with fresh caps`);
  const caps = await confirm({ title, action }, CAP_FIELDS, capChoices(capsOf(state)));
  return caps && ['continue', ...(reset ? ['--wait'] : []), ...capFlags(caps)];
}

async function askPlan(state: RunState): ReturnType<Way['ask']> {
  const hint = await vscode.window.showInputBox({
    title: plain(`Re-plan ${state.info.loop}`),
    placeHolder: 'A hint for the maker (optional)',
    prompt: `The maker is asked for a different approach. ${freshCaps(state)}`,
    ignoreFocusOut: true,
  });
  return hint === undefined ? undefined : ['continue', '--replan', ...(hint.trim() ? [`--note=${hint}`] : [])];
}

async function askAnswer(state: RunState): ReturnType<Way['ask']> {
  const answer = await vscode.window.showInputBox({
    title: plain(`Answer ${state.info.loop}`),
    placeHolder: freshCaps(state),
    prompt: plain(
      state.ending?.reason === 'question' ? `The maker asks: ${state.ending.detail}` : why(state),
      Infinity,
    ),
    ignoreFocusOut: true,
  });
  return answer?.trim() ? ['continue', `--answer=${answer}`] : undefined;
}

async function askPermission(state: RunState): ReturnType<Way['ask']> {
  // In full, since this is what the person agrees to.
  const denied = deniedPrograms(state).map((command) => plain(command, Infinity));
  const detail = [...denied, '', freshCaps(state)].join('\n');
  const question = `Allow the maker to run ${denied.length === 1 ? 'this command' : 'these commands'}, with any arguments?`;
  const agreed = await vscode.window.showWarningMessage(question, { modal: true, detail }, 'Allow and Continue');
  return agreed && ['continue', '--allow'];
}

async function askAcceptance(state: RunState, reviewed?: boolean): ReturnType<Way['ask']> {
  if (reviewed) return ['accept'];
  const paths = blockingFinding(lastCheck(state))?.paths ?? [];
  const question = `Accept ${paths.length > 0 ? `the changes to ${listSome(paths)}` : 'the work as it is'}?`;
  const detail = `${plain(why(state))}\n\nThe conditions are checked again at once, with no maker.`;
  const agreed = await vscode.window.showWarningMessage(plain(question), { modal: true, detail }, 'Accept');
  return agreed && ['accept'];
}

function why(state: RunState): string {
  return state.ending ? outcomeSentence(state, state.ending) : '';
}

/** A run that only checked has no turns of its own, so the next one gets the loop's. */
function capsOf({ info: { caps, root, runId } }: RunState): Caps {
  return { ...caps, turns: caps.turns || (frozenLoop(runFolder(root, runId))?.caps.turns ?? DEFAULT_CAPS.turns) };
}

function freshCaps(state: RunState): string {
  const caps = capsOf(state);
  const limits = `${plural(caps.turns, 'turn')}, ${formatMoney(caps.costUsd)} and ${formatDuration(caps.timeMs)}`;
  return `The new run gets ${limits}.`;
}
