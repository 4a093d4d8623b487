import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../process/environment.ts';
import { probe } from '../../process/probe.ts';
import { findProgram } from '../../process/shell.ts';
import type { PackageSources } from '../../project/package-sources.ts';
import type { AgentRequest, SandboxStatus } from '../agent.ts';
import { allowedStarts, writableFolders } from '../allow.ts';

const ISOLATED = ['--unshare-user', '--unshare-net', '--unshare-pid', '--ro-bind', '/', '/', '--proc', '/proc'];

/**
 * A line runs outside the sandbox only if each of its parts may, and models add these to a test command out of habit.
 * They are spelled out because `tail *` could read the files that the sandbox hides.
 */
const AFTER_A_TEST = [5, 10, 15, 20, 25, 30, 40, 50, 60, 80, 100, 150, 200]
  .flatMap((lines) => ['head', 'tail'].flatMap((program) => [`${program} -${lines}`, `${program} -n ${lines}`]))
  .concat('head', 'tail', 'echo $?');

/** Claude Code has no command that tries its sandbox, so this tries what the sandbox is made of. */
export async function findSandbox(_program: string, env: Environment): Promise<SandboxStatus> {
  const unless = async (argv: string[], cause: string, advice: string): Promise<SandboxStatus> =>
    (await probe(argv, env)).exitCode === 0 ? { works: true } : { works: false, cause, advice };

  if (process.platform === 'win32')
    return { works: false, cause: 'Donewhen does not use it on Windows', advice: 'Work in WSL 2 to get it.' };
  if (process.platform === 'darwin') {
    const trial = ['/usr/bin/sandbox-exec', '-p', '(version 1)(allow default)', '/usr/bin/true'];
    return unless(trial, 'sandbox-exec does not start', 'It cannot be used inside another sandbox.');
  }
  for (const program of ['bwrap', 'socat']) {
    const advice = 'Install the packages bubblewrap and socat, such as with `sudo apt install bubblewrap socat`.';
    if (!findProgram(program, env)) return { works: false, cause: `${program} is not installed`, advice };
  }
  const advice = 'It needs user namespaces, which a container or an AppArmor profile can forbid.';
  return unless(['bwrap', ...ISOLATED, 'true'], 'bwrap does not start', advice);
}

export function sandboxSettings(request: AgentRequest, { hosts }: PackageSources): object {
  const { root, allow } = request;
  return {
    enabled: true,
    failIfUnavailable: true,
    autoAllowBashIfSandboxed: true,
    allowUnsandboxedCommands: false,
    // A condition's command may need a local database, which the sandbox cannot reach.
    excludedCommands: [...allowedStarts(allow).flatMap((command) => [command, `${command} *`]), ...AFTER_A_TEST],
    // It makes an empty file in place of a denied path that is not there.
    filesystem: { allowWrite: writableFolders(request), denyWrite: [join(root, '.git')].filter(existsSync) },
    network: { allowedDomains: hosts, strictAllowlist: true, allowLocalBinding: true },
  };
}
