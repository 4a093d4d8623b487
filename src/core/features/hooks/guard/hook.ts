import { spawn } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { parseJson } from '../../../agents/json.ts';
import { MARKS_VARIABLE } from '../../../process/tree/family.ts';
import { nextRunId } from '../../../store/ids.ts';
import { sendMessage } from '../../../store/inbox.ts';
import { liveRuns } from '../../../store/lock/holders.ts';
import { runFolder, treeFolder } from '../../../store/paths.ts';
import { poll } from '../../../store/poll.ts';
import { askRunner, openMailbox } from '../mailbox.ts';
import type { GuardAnswer, GuardEvent, HookedName } from './agents.ts';
import { hookedAgent, readHookInput } from './agents.ts';
import { baseOfChanges, beginStretch, noteToolUse, readConversations, withConversations } from './conversations.ts';
import type { GuardedFolder } from './guarded-folders.ts';
import { guardFor } from './guarded-folders.ts';

/** Begins every send-back. Some agents report one as a message of the person's. */
export const SENT_BACK = 'Donewhen checked your changes, and they are not done yet.';
const ENDING_MS = 60_000;

/** What the process that runs one stretch of a conversation is told. */
export interface GuardRunRequest {
  agent: HookedName;
  id: string;
  folder: string;
  runId: string;
  since: string;
  mailbox: string;
}

interface Call extends ReturnType<typeof readHookInput> {
  agent: HookedName;
  guard: GuardedFolder;
  id: string;
}

/**
 * The process that an agent starts for each event in the person's own conversations. Whatever goes wrong, it exits 0
 * with an answer that holds nobody back.
 */
export async function answerGuardHook([agent, event]: string[], self: string[]): Promise<void> {
  const name = agent as HookedName;
  const answer = await handle(name, event as GuardEvent, self).catch((error: Error) =>
    event === 'stop' ? { verdict: `Donewhen · Not proven: ${error.message}` } : undefined,
  );
  process.stdout.on('error', () => {}).write(`${JSON.stringify(answer ? hookedAgent(name).answer(answer) : {})}\n`);
}

async function handle(agent: HookedName, event: GuardEvent, self: string[]): Promise<GuardAnswer | undefined> {
  const input = readHookInput(parseJson(await text(process.stdin)));
  // A maker of Donewhen's own carries a mark, and Cursor also runs the hooks that it finds in Claude Code's settings.
  const isForOthers = process.env[MARKS_VARIABLE] || input.isFromCursor !== (agent === 'cursor');
  const guard = isForOthers ? undefined : guardFor(agent, input.cwd);
  if (!guard || !input.sessionId) return undefined;
  const call = { ...input, agent, guard, id: `${agent} ${input.sessionId}` };
  if (event === 'stop' && !input.wasInterrupted) return onStop(call, self);
  if (event === 'message') await onMessage(call);
  else if (event === 'end' || event === 'stop') cancelRun(call);
  else await onTool(call, event === 'after-tool');
  return undefined;
}

async function onMessage(call: Call): Promise<void> {
  const { id, guard, prompt } = call;
  if (prompt.includes(SENT_BACK)) return;
  // The person has taken over, perhaps to say stop. The run records what is still unproven as it ends.
  const cancelled = cancelRun(call);
  if (cancelled) await poll(20, () => !liveRuns(guard.root).has(cancelled), AbortSignal.timeout(ENDING_MS));
  await withConversations(guard.root, (all, snapshots) => {
    if (cancelled) delete all[id];
    return beginStretch(all, id, snapshots);
  });
}

/** Only a folder that conversations share needs to know whose tool changed what. */
async function onTool({ id, guard: { root } }: Call, hasEnded: boolean): Promise<void> {
  if (!readConversations(root)[id]?.paths) return;
  await withConversations(root, async (all, snapshots) => all[id] && noteToolUse(all[id], hasEnded, snapshots));
}

async function onStop(call: Call, self: string[]): Promise<GuardAnswer | undefined> {
  const { id, guard, lastMessage } = call;
  const { root } = guard;
  const runId = await withConversations(root, async (all, snapshots) => {
    const own = all[id];
    if (!own) return undefined;
    own.activeAt = Date.now();
    if (own.runId) return own.runId;
    const since = await baseOfChanges(all, own, snapshots);
    if (since) own.runId = startRunner(call, since, self);
    else own.isOpen = own.since !== own.atMessage;
    return own.runId;
  });
  if (!runId) return undefined;

  const mailbox = mailboxOf(root, runId);
  const reply: Partial<RunnerReply> = await askRunner(mailbox, { event: 'Stop', message: lastMessage });
  if (reply.sendBack) return { sendBack: reply.sendBack };
  rmSync(mailbox, { recursive: true, force: true });
  await withConversations(root, async (all) => {
    const own = all[id];
    // Without a verdict on these very files, the next stop has to judge them again.
    if (own)
      Object.assign(
        own,
        { runId: undefined, isOpen: !reply.judged },
        reply.judged && { since: reply.judged, atMessage: reply.judged },
      );
  });
  return { verdict: reply.verdict ?? `Donewhen · Not proven: run ${runId} ended before the agent stopped.` };
}

/** `judged` is the tree that the verdict is about. */
export interface RunnerReply {
  sendBack: string;
  verdict: string;
  judged: string;
}

function startRunner(
  { agent, id, guard: { folder, root } }: Call,
  since: string,
  [program = '', ...args]: string[],
): string {
  const runId = nextRunId(root);
  const request: GuardRunRequest = { agent, id, folder, runId, since, mailbox: mailboxOf(root, runId) };
  const options = { cwd: folder, detached: true, stdio: 'ignore', windowsHide: true } as const;
  const runner = spawn(program, [...args, '_guard-run', JSON.stringify(request)], options).on('error', () => {});
  runner.unref();
  openMailbox(request.mailbox, runner.pid ?? 0);
  return runId;
}

function cancelRun({ id, guard: { root } }: Call): string | undefined {
  const runId = readConversations(root)[id]?.runId;
  if (!runId || !liveRuns(root).has(runId)) return undefined;
  sendMessage(runFolder(root, runId), { type: 'cancel' });
  return runId;
}

function mailboxOf(root: string, runId: string): string {
  return join(treeFolder(root), 'mailboxes', runId);
}
