const POWERSHELL_VALUES = /^-(ex\w*|ep|w\w*|version|inputformat|outputformat|configurationname)$/i;
const SHIMS = /^(npm|npx|pnpm|yarn|mvn)\.cmd$/i;

/** On Windows a backslash separates folders, where a POSIX shell would drop it, and `nul` is the null device. */
export function withPosixPaths(line: string): string {
  return line.replace(/\\(?=[\w.*@-])/g, '/').replace(/\d?>\s*nul\b/gi, '');
}

/** A command of cmd.exe or PowerShell, as a POSIX shell would have it: `py -3 a.py` is `python a.py`. */
export function asPosixWords([first = '', ...rest]: string[]): string[] {
  const program = first
    .replace(/^@/, '')
    .replace(/\.exe$/i, '')
    .replace(SHIMS, '$1');
  if (/^call$/i.test(program)) return asPosixWords(rest);
  if (/^py$/i.test(program)) return ['python', ...rest.slice(/^-(\d|V:)/.test(rest[0] ?? '') ? 1 : 0)];
  if (/^cmd$/i.test(program) && rest.some(isRunFlag)) return inShell(rest.slice(rest.findIndex(isRunFlag) + 1));
  if (/^(powershell|pwsh)$/i.test(program)) {
    const at = rest.findIndex((word, at) => !word.startsWith('-') && !POWERSHELL_VALUES.test(rest[at - 1] ?? ''));
    if (at >= 0) return /^-f(ile)?$/i.test(rest[at - 1] ?? '') ? ['pwsh', ...rest.slice(at)] : inShell(rest.slice(at));
  }
  // cmd.exe finds a script in the current folder by its name alone.
  if (/^[^/]+\.(cmd|bat|ps1)$/i.test(program)) return [`./${program}`, ...rest];
  return first ? [program, ...rest] : rest;
}

/** The lines of a batch file or a PowerShell script, with `folder` where they speak of the script's own. */
export function inScriptFolder(text: string, folder: string): string {
  return text.replace(/(%~dp0|\$PSScriptRoot)[\\/]?/gi, () => `${folder || '.'}/`);
}

/** The file that Windows would run for `path`: letter case does not count, and a batch file needs no extension. */
export function fileMeantBy(path: string, files: string[]): string {
  const names = ['', '.bat', '.cmd'].map((extension) => (path + extension).toLowerCase());
  return files.find((file) => names.includes(file.toLowerCase())) ?? path;
}

/** A command, and on Windows how an agent whose shell is Git Bash types it: `./gradlew test` for `.\gradlew.bat test`. */
export function inGitBashToo(command: string): string[] {
  if (process.platform !== 'win32') return [command];
  const slashed = withPosixPaths(command);
  return [command, slashed, slashed.replace(/^(\S*\b(?:gradlew|mvnw))\.(?:bat|cmd)\b/, '$1')];
}

function isRunFlag(word: string): boolean {
  return /^\/c$/i.test(word);
}

function inShell(words: string[]): string[] {
  return ['sh', '-c', words.join(' ')];
}
