import { join } from 'node:path';
import { execa, execaSync } from 'execa';
import { vi } from 'vitest';
import { scratchFolder } from './scratch.js';

export const eventually = (assertion) => vi.waitFor(assertion, { timeout: 60_000, interval: 100 });

/** A tmux server of its own, with one window that shows the program and then its exit code. */
export function openTerminal(context, argv, { folder, env }) {
  const server = ['-u', '-f', '/dev/null', '-S', join(scratchFolder(), 'tmux')];
  const options = { cwd: folder, env, extendEnv: false };
  const tmux = async (...args) => (await execa('tmux', [...server, ...args], options)).stdout;
  const shell = ['sh', '-c', '"$@"; echo "exit code $?"; stty -a; read line', 'sh', ...argv];
  execaSync('tmux', [...server, 'new-session', '-d', '-x', '200', '-y', '100', ...shell], options);
  context.onTestFinished(() => tmux('kill-server'));

  const screen = () => tmux('capture-pane', '-p', '-J');
  const shows = (text) => eventually(async () => context.expect(await screen()).toContain(text));
  const press = (key) => tmux('send-keys', key);
  return {
    tmux,
    screen,
    shows,
    press,
    async say(text) {
      await tmux('send-keys', '-l', text);
      await shows(text);
      await press('Enter');
    },
  };
}
