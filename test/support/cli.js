import { homedir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { gitEnv, scratchFolder } from './scratch.js';
import { safePath } from './search-path.js';
import { projectRoot } from './tools.js';

export const cliPath = join(projectRoot, 'dist/cli.js');

/** An environment built from nothing, with its own home and state folder and no agent on its PATH. */
export function scratchEnv(extra = {}) {
  const home = scratchFolder();
  return {
    PATH: safePath(),
    HOME: home,
    DONEWHEN_HOME: join(home, 'state'),
    LANG: 'C.UTF-8',
    npm_config_update_notifier: 'false',
    // Otherwise it would depend on the machine's load whether a suite counts as slow.
    DONEWHEN_NARROW: process.env.DONEWHEN_NARROW ?? 'never',
    // Whatever plugins this machine has would double the time of each start.
    PYTEST_DISABLE_PLUGIN_AUTOLOAD: '1',
    // Toolchain managers find their installs, and Go its build cache, through the real home.
    RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), '.rustup'),
    GOCACHE: join(projectRoot, '.tools/go-cache'),
    ...gitEnv,
    ...extra,
  };
}

/**
 * The built command line, bound to one folder and one environment. A call returns the execa subprocess and never
 * rejects; `.json(...)` adds `--json` and also gives the parsed `events` and the last of them as `ending`.
 */
export function donewhenIn(folder, env = scratchEnv()) {
  const donewhen = (...args) =>
    execa(process.execPath, [cliPath, ...args], { cwd: folder, env, extendEnv: false, reject: false, stdin: 'ignore' });
  donewhen.json = async (...args) => {
    const result = await donewhen(...args, '--json');
    const events = result.stdout.split('\n').filter(Boolean).map(JSON.parse);
    return { ...result, events, ending: events.at(-1) };
  };
  return Object.assign(donewhen, { folder, env });
}
