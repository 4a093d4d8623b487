import * as vscode from 'vscode';
import { formatDuration, formatSpend, plural } from '../../core/model/format.ts';
import { outcomeSentence, statusLine } from '../../core/model/outcome.ts';
import { describeChecks, openedPullRequests } from '../../core/model/pull-request.ts';
import { describeProgress, headline, stintLines } from '../../core/model/report.ts';
import { totalSpend } from '../../core/model/spend.ts';
import type { RunState } from '../../core/model/state.ts';
import { readRun } from '../../core/store/journal.ts';
import { registerCommand } from '../commands/register.ts';
import { act, type RunAction } from '../runs/actions.ts';
import { isWorthAnnouncing } from '../runs/endings.ts';
import { ICONS, runIcon, summarizeRun } from '../runs/labels.ts';
import type { RunTracker } from '../runs/tracker.ts';
import { plain } from '../text/plain.ts';

const SEEN = 'lastOutcomeSeen';
/** How long ago a run may have ended for a window that opens to show its outcome. */
const RECENT_MS = 24 * 3600_000;

const PHASES: Partial<Record<RunState['phase'], string>> = { checking: 'Checking', reviewing: 'Reviewing' };

type Choice = vscode.QuickPickItem & { choose?: () => unknown };

/** The live runs against their caps; afterwards the last outcome, until its report has been opened from here. */
export class StatusBar implements vscode.Disposable {
  readonly #item = vscode.window.createStatusBarItem('status', vscode.StatusBarAlignment.Left);
  readonly #subscriptions: vscode.Disposable;
  #ended: RunState | null = null;
  #countdown?: NodeJS.Timeout;

  constructor(
    private readonly runs: RunTracker,
    private readonly memory: vscode.Memento,
  ) {
    this.#item.name = 'Donewhen';
    this.#item.command = 'donewhen.clickStatus';
    this.#subscriptions = vscode.Disposable.from(
      this.#item,
      registerCommand('clickStatus', () => this.#click()),
      runs.onDidChange(() => this.#show()),
      runs.onDidEnd((state) => {
        if (isWorthAnnouncing(state)) this.#ended = state;
        this.#show();
      }),
    );
    this.#ended = this.#endedWhileAway();
    this.#show();
  }

  dispose(): void {
    clearTimeout(this.#countdown);
    this.#subscriptions.dispose();
  }

  #show(): void {
    const { live } = this.runs;
    const ended = live.length === 0 ? this.#ended : null;
    clearTimeout(this.#countdown);
    if (live.some(({ wait }) => wait?.why === 'quota')) this.#countdown = setTimeout(() => this.#show(), 1000);

    const { icon, text, tooltip } = ended ? endedStatus(ended) : liveStatus(live);
    const needsPerson = ended?.ending?.outcome === 'blocked' || live.some(({ wait }) => wait?.why === 'unsaved');
    this.#item.text = `$(${icon}) ${text}`;
    this.#item.tooltip = tooltip;
    this.#item.accessibilityInformation = { label: `Donewhen: ${text}` };
    this.#item.backgroundColor = needsPerson ? new vscode.ThemeColor('statusBarItem.warningBackground') : undefined;
    if (ended || live.length > 0) this.#item.show();
    else this.#item.hide();
  }

  async #click(): Promise<void> {
    if (this.runs.live.length > 0 || !this.#ended) return showRunMenu(this.runs.live);
    const { info } = this.#ended;
    this.#ended = null;
    this.#show();
    await this.memory.update(SEEN, info.runId);
    await act('open-report', info);
  }

  #endedWhileAway(): RunState | null {
    const [last] = this.runs.history(1);
    if (!last?.endedAt || last.runId === this.memory.get(SEEN)) return null;
    const state = Date.now() - Date.parse(last.endedAt) < RECENT_MS ? readRun(last.runFolder) : null;
    return state?.ending && isWorthAnnouncing(state) ? state : null;
  }
}

interface StatusText {
  icon: string;
  text: string;
  tooltip: string;
}

function liveStatus(live: RunState[]): StatusText {
  const tooltip = live
    .flatMap((run) => [`${run.info.loop}: ${statusLine(run)}. ${headline(run).sentence}`, ...stintLines(run)])
    .map((line) => plain(line))
    .join('\n');
  const [run] = live;
  if (!run || live.length > 1) {
    const spend = formatSpend(totalSpend(live.map(({ spend }) => spend)));
    return { icon: ICONS.running.id, text: `${live.length} loops · ${spend}`, tooltip };
  }
  const icon = run.wait ? (run.wait.why === 'pause' ? ICONS.paused.id : 'watch') : ICONS.running.id;
  return { icon, text: [doing(run), statusLine(run)].filter(Boolean).join(' · '), tooltip };
}

/** Said whenever the maker is not at work, or a slow check would look like a maker that hangs. */
function doing({ wait, phase, checking, pauseAsked, pullRequests }: RunState): string | undefined {
  if (!wait && pauseAsked) return 'Pausing';
  if (checking?.ms) return `Checking ${describeProgress(checking)}`;
  if (!wait) return PHASES[phase];
  const pull = pullRequests?.at(-1);
  if (wait.why === 'checks') return pull && `PR ${pull.number}: ${describeChecks(pull.checks)}`;
  const left = formatDuration(Math.max(1000, Date.parse(wait.until) - Date.now()));
  return { pause: 'Paused', quota: `Retrying in ${left}`, unsaved: 'Waiting for you to save' }[wait.why];
}

function endedStatus(state: RunState): StatusText {
  const { ending, info } = state;
  if (!ending) return liveStatus([state]);
  const tooltip = `${plain(`${info.loop}: ${outcomeSentence(state, ending)}`)}\nClick to open the report.`;
  const pull = openedPullRequests(state).at(-1);
  const text = [summarizeRun(ending), pull && `PR ${pull.number} ${pull.status}`].filter(Boolean).join(' · ');
  return { icon: runIcon(ending).id, text, tooltip };
}

/** What can be done about the live runs. Cancel comes first, so that a click and Enter stop the spending. */
async function showRunMenu(live: RunState[]): Promise<void> {
  const cancelAll = {
    label: '$(debug-stop) Cancel All',
    choose: () => Promise.all(live.map((run) => act('cancel', run.info))),
  };
  const choices: Choice[] =
    live.length === 1
      ? live.flatMap(choicesFor)
      : [cancelAll, ...live.flatMap((run) => [heading(run), ...choicesFor(run)])];
  const placeHolder = `${plural(live.length, 'loop')} running`;
  await (await vscode.window.showQuickPick(choices, { placeHolder, matchOnDescription: true }))?.choose?.();
}

function heading(run: RunState): Choice {
  return { label: statusLine(run), kind: vscode.QuickPickItemKind.Separator };
}

function choicesFor(run: RunState): Choice[] {
  const choice = (label: string, action: RunAction) => ({
    label,
    description: plain(run.info.loop),
    choose: () => act(action, run.info),
  });
  return [
    choice('$(debug-stop) Cancel', 'cancel'),
    run.wait?.why === 'pause' || run.pauseAsked
      ? choice('$(debug-continue) Resume', 'resume')
      : choice('$(debug-pause) Pause', 'pause'),
    choice('$(comment) Send Note', 'note'),
    choice('$(terminal) Show Terminal', 'show-terminal'),
    choice('$(preview) Open Report', 'open-report'),
  ];
}
