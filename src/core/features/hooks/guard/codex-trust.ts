import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { withAgentPath } from '../../../agents/cli-agent.ts';
import { listAt, parseJson, textAt, valueAt } from '../../../agents/json.ts';
import { Refusal } from '../../../model/refusal.ts';
import { startChild } from '../../../process/child.ts';
import type { Environment } from '../../../process/environment.ts';
import { onLines } from '../../../process/lines.ts';
import { findProgram } from '../../../process/shell.ts';
import { localSupervisor } from '../../../process/supervisor.ts';
import { hookedAgent } from './agents.ts';
import { editFile, undoEdit } from './settings.ts';

const [BEGIN, END] = ['# Added by `donewhen hook enable`.', '# End of what Donewhen added.'];
const ANSWER_MS = 60_000;

/** Codex skips, without a word, a hook that its settings do not vouch for by a hash. This vouches for ours alone. */
export async function trustCodexHooks(folder: string, env: Environment): Promise<void> {
  const hooks = (await listHooks(folder, env)).filter((hook) => textAt(hook, 'command').includes('donewhen-hook.'));
  if (hooks.length === 0)
    throw new Refusal('no-hooks', 'Codex did not list the hooks, so it would not run them. Update it.');
  const tables = hooks.map(
    (hook) =>
      `[hooks.state.${JSON.stringify(textAt(hook, 'key'))}]\ntrusted_hash = ${JSON.stringify(textAt(hook, 'currentHash'))}`,
  );
  editFile(configFile(env), (text) => {
    const rest = withoutTrust(text);
    // A table that the person has added since, by trusting the hook in Codex, must not be declared twice.
    const missing = tables.filter((table) => !rest.includes(table.slice(0, table.indexOf('\n'))));
    return `${rest}\n${[BEGIN, ...missing, END].join('\n')}\n`;
  });
}

export function untrustCodexHooks(env: Environment): void {
  undoEdit(configFile(env), withoutTrust);
}

/** Codex adds tables of its own to the end of the file, so only our own lines go. */
function withoutTrust(text: string): string {
  const [start, end] = [text.indexOf(`\n${BEGIN}`), text.indexOf(END)];
  if (start < 0 || end < start) return text;
  const between = text
    .slice(start + BEGIN.length + 2, end)
    .replace(/^\[hooks\.state\..*\]\r?\ntrusted_hash = .*\r?\n/gm, '');
  return text.slice(0, start) + (between && `\n${between}`) + text.slice(end + END.length + 1);
}

async function listHooks(cwd: string, env: Environment): Promise<unknown[]> {
  const program = findProgram('codex', withAgentPath(env));
  if (!program) throw new Refusal('no-agent', 'Codex is not installed, so its hook cannot be set up.');
  const server = startChild({
    argv: [program, 'app-server'],
    cwd,
    env,
    supervisor: localSupervisor(),
    keepStdinOpen: true,
  });
  const send = (message: object) => server.stdin?.write(`${JSON.stringify(message)}\n`);
  const listed = new Promise<unknown>((resolve) => {
    onLines(server.stdout, (line) => {
      const reply = parseJson(line);
      if (valueAt(reply, 'id') === 1) send({ id: 2, method: 'hooks/list', params: { cwds: [cwd] } });
      if (valueAt(reply, 'id') === 2) resolve(reply);
    });
  });
  send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'donewhen', version: '2' } } });
  const reply = await Promise.race([listed, server.ended, sleep(ANSWER_MS, undefined, { ref: false })]);
  await server.stop();
  return listAt(reply, 'result.data').flatMap((each) => listAt(each, 'hooks'));
}

function configFile(env: Environment): string {
  return join(dirname(hookedAgent('codex').settingsFile(env)), 'config.toml');
}
