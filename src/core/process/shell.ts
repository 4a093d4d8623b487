import { delimiter, dirname, join, resolve, sep, win32 } from 'node:path';
import which from 'which';
import { cleanEnv, type Environment, variableName } from './environment.ts';

export interface Invocation {
  argv: string[];
  /** cmd.exe reads its command line by rules of its own, so Node must not quote it. */
  verbatim?: boolean;
  /** What the program is told that it is called. */
  argv0?: string;
}

/** These cannot be told to stop at a line that fails. cmd.exe would not even run a second line. */
const WITHOUT_BLOCKS = ['cmd', 'powershell', 'fish'];
/** Windows also counts `.js` and other scripts as programs, and opens them with whatever is registered for them. */
const WINDOWS_PROGRAMS = '.COM;.EXE;.BAT;.CMD';
const POWERSHELL_STOPS = "$ErrorActionPreference = 'Stop'; $PSNativeCommandUseErrorActionPreference = $true\n";

/** Our environment with `extra` on top, and the project's own tools, from `cwd` up to `root`, first on the PATH. */
export function commandEnv(cwd: string, root: string, extra: Environment = {}): Environment {
  // .NET prints its results in the system's language, and they can be read only in English.
  const env: Environment = { ...cleanEnv(), DOTNET_CLI_UI_LANGUAGE: 'en' };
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
export function findProgram(name: string, env: NodeJS.ProcessEnv, cwd = process.cwd()): string | null {
  // `which` is given whole paths, because on Windows it would look for a bare name in the current folder first.
  const folders = (env[variableName(env, 'PATH')] ?? '').split(delimiter).filter(Boolean);
  const isPath = name.includes('/') || name.includes(sep);
  for (const folder of isPath ? [cwd] : folders) {
    const path = resolve(cwd, folder.replace(/^"(.*)"$/, '$1'), name);
    const found = which.sync(path, { pathExt: WINDOWS_PROGRAMS, nothrow: true });
    if (found) return found;
  }
  return null;
}

/** One word for the default shell, whatever it contains. */
export function quoteArgument(text: string, platform = process.platform): string {
  if (/^[\w@+:./-]+$/.test(text)) return text;
  if (platform !== 'win32') return `'${text.replaceAll("'", `'\\''`)}'`;
  // cmd.exe expands %NAME% even inside quotes, so each percent sign is escaped outside them.
  const quote = (part: string) => `"${part.replace(/(\\*)("|$)/g, '$1$1$2$2')}"`;
  return text.split('%').map(quote).join('^%');
}

/** Whether a command has several lines. A line that a backslash continues is one line. */
function isBlock(command: string): boolean {
  return /(?<!\\\r?)\n/.test(command.trim());
}

/**
 * How to run `command` in `shell`, which is a program with optional flags (`zsh`, `bash -eu`). Never a login shell.
 * A block ends at the first command that fails, so that a last line that passes cannot hide it.
 */
export function shellInvocation(
  { command, shell }: { command: string; shell?: string },
  env: Environment,
  platform = process.platform,
): Invocation {
  const [program = '', ...rest] = (shell ?? defaultShell(env, platform)).trim().split(/\s+(?=-)/);
  // `{0}` is where a GitHub workflow's `shell` has the script.
  const flags = rest.flatMap((flag) => flag.split(/\s+/)).filter((flag) => flag !== '-c' && flag !== '{0}');
  const name = win32.basename(program.toLowerCase(), '.exe');
  // In the shells of Windows a backslash ends a folder's path, and continues no line.
  const block = /^(cmd|pwsh|powershell)$/.test(name) ? command.trim().includes('\n') : isBlock(command);
  if (block && WITHOUT_BLOCKS.includes(name)) {
    throw new Error(
      `${name} cannot stop at a line that fails. Write the command on one line, or name another \`shell\``,
    );
  }
  if (block && /^(ba|da|a|z|m?k|t?c)?sh$/.test(name)) flags.push('-e');
  switch (name) {
    case 'cmd':
      return { argv: [program, '/d', '/s', '/c', `"${command.trim()}"`], verbatim: true };
    case 'pwsh':
    case 'powershell': {
      const script = block ? POWERSHELL_STOPS + command : command;
      return { argv: [program, '-NoProfile', '-NonInteractive', ...flags, '-Command', script] };
    }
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

function defaultShell(env: Environment, platform: NodeJS.Platform): string {
  if (platform === 'win32') return env[variableName(env, 'ComSpec', platform)] ?? 'cmd.exe';
  return findProgram('bash', env) ? 'bash' : '/bin/sh';
}

function foldersUpTo(folder: string, root: string): string[] {
  if (folder === root) return [root];
  return folder.startsWith(join(root, sep)) ? [folder, ...foldersUpTo(dirname(folder), root)] : [folder, root];
}
