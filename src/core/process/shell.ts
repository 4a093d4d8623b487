import { delimiter, dirname, join, resolve, sep, win32 } from 'node:path';
import which from 'which';
import { cleanEnv, type Environment, variableName } from './environment.ts';

export interface Invocation {
  argv: string[];
  /** cmd.exe reads its command line by rules of its own, so Node must not quote it. */
  verbatim?: boolean;
}

const ONLY_FIRST_LINE = 'cmd.exe would run only its first line. Join the lines with &&, or name another `shell`';

/** Our environment with `extra` on top, and the project's own tools, from `cwd` up to `root`, first on the PATH. */
export function commandEnv(cwd: string, root: string, extra: Environment = {}): Environment {
  const env = cleanEnv();
  for (const [given, value] of Object.entries(extra)) {
    const name = variableName(env, given);
    env[name] = withOwnValue(value, given, env[name]);
  }
  const tools = foldersUpTo(resolve(cwd), resolve(root)).flatMap((folder) => [
    join(folder, 'node_modules', '.bin'),
    join(folder, '.venv', process.platform === 'win32' ? 'Scripts' : 'bin'),
  ]);
  const path = variableName(env, 'PATH');
  return { ...env, [path]: [...tools, env[path]].filter(Boolean).join(delimiter) };
}

/** The full path of a program, by the PATH of `env`. On Windows that may be a `.cmd` shim, which `startChild` runs. */
export function findProgram(name: string, env: NodeJS.ProcessEnv, cwd = process.cwd()): Promise<string | null> {
  const isPath = name.includes('/') || name.includes(sep);
  return Promise.resolve(which.sync(isPath ? resolve(cwd, name) : name, searchIn(env)));
}

/** One word for the default shell, whatever it contains. */
export function quoteArgument(text: string, platform = process.platform): string {
  if (/^[\w@+:./-]+$/.test(text)) return text;
  if (platform !== 'win32') return `'${text.replaceAll("'", `'\\''`)}'`;
  // cmd.exe expands %NAME% even inside quotes, so each percent sign is escaped outside them.
  const quote = (part: string) => `"${part.replace(/(\\*)("|$)/g, '$1$1$2$2')}"`;
  return text.split('%').map(quote).join('^%');
}

/** How to run `command` in `shell`, which is a program with optional flags (`zsh`, `bash -eu`). Never a login shell. */
export function shellInvocation(
  { command, shell }: { command: string; shell?: string },
  env: Environment,
  platform = process.platform,
): Invocation {
  const [program = '', ...rest] = (shell ?? defaultShell(env, platform)).trim().split(/\s+(?=-)/);
  // `{0}` is where a GitHub workflow's `shell` has the script.
  const flags = rest.flatMap((flag) => flag.split(/\s+/)).filter((flag) => flag !== '-c' && flag !== '{0}');
  switch (win32.basename(program.toLowerCase(), '.exe')) {
    case 'cmd':
      if (command.trim().includes('\n')) throw new Error(ONLY_FIRST_LINE);
      return { argv: [program, '/d', '/s', '/c', `"${command.trim()}"`], verbatim: true };
    case 'pwsh':
    case 'powershell':
      return { argv: [program, '-NoProfile', '-NonInteractive', ...flags, '-Command', command] };
    case 'bash':
      // With a socket for its stdin, bash takes itself for a remote login and reads ~/.bashrc.
      return { argv: [program, '--norc', ...flags, '-o', 'pipefail', '-c', command] };
    case 'zsh':
      return { argv: [program, ...flags, '-o', 'pipefail', '-c', command] };
    default:
      return { argv: [program, ...flags, '-c', command] };
  }
}

/** `PATH: bin:$PATH` adds to the variable. No other name is expanded, since a password may have a `$` in it. */
function withOwnValue(value: string, name: string, before = ''): string {
  return value.replace(/\$(\w+)|\$\{(\w+)\}|%(\w+)%/g, (text, ...names) =>
    names.slice(0, 3).includes(name) ? before : text,
  );
}

const shellByPath = new Map<string, string>();

function defaultShell(env: Environment, platform: NodeJS.Platform): string {
  if (platform === 'win32') return env[variableName(env, 'ComSpec', platform)] ?? 'cmd.exe';
  const search = searchIn(env);
  const shell = shellByPath.get(search.path) ?? (which.sync('bash', search) ? 'bash' : '/bin/sh');
  shellByPath.set(search.path, shell);
  return shell;
}

function searchIn(env: NodeJS.ProcessEnv) {
  const path = env[variableName(env, 'PATH')] ?? '';
  return { path, pathExt: env[variableName(env, 'PATHEXT')], nothrow: true as const };
}

function foldersUpTo(folder: string, root: string): string[] {
  if (folder === root) return [root];
  return folder.startsWith(join(root, sep)) ? [folder, ...foldersUpTo(dirname(folder), root)] : [folder, root];
}
