import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { scratchEnv } from '../../support/cli.js';
import { linkRunners, setUpRunners } from '../../support/runners.js';
import { scratchFolder } from '../../support/scratch.js';

/** A function that gives what a shell command prints in a scratch project with these files, made at the first call. */
export function printerFor(files) {
  let folder;
  let env;
  return async (command) => {
    folder ??= linkRunners(scratchFolder(files));
    env ??= scratchEnv({ CI: '1', PYTEST_DISABLE_PLUGIN_AUTOLOAD: '1', PYTHONDONTWRITEBYTECODE: '1' });
    const PATH = [join(setUpRunners(), '.bin'), env.PATH].join(delimiter);
    const options = {
      shell: true,
      cwd: folder,
      env: { ...env, PATH },
      extendEnv: false,
      reject: false,
      stdin: 'ignore',
    };
    return (await execa(`(${command}) 2>&1`, options)).stdout;
  };
}

/** Output recorded from a tool that the tests do not install. */
export function recorded(name) {
  return readFileSync(new URL(`fixtures/${name}.txt`, import.meta.url), 'utf8');
}

export function counts({ passed, failed, skipped }) {
  return [passed, failed, skipped];
}

export function named({ cases }, status) {
  return cases
    .filter((test) => test.status === status)
    .map(({ name }) => name)
    .sort();
}

/** Each failure's place, as `mixed.test.js:6`, sorted. */
export function places(failures) {
  return failures.map(({ file, line }) => `${file?.split(/[\\/]/).at(-1)}:${line}`).sort();
}

export function messages(failures) {
  return failures.map(({ message }) => message).join('\n');
}

/**
 * What a tool printed for each version of one suite, by the version's name: `adds` and `alone` pass, `later` is skipped,
 * and `wrongly` is `failing`, `passing`, `skipped`, `deleted` or `exits`. `again` is a second run on the same files.
 */
export function recordedSuite(tool) {
  const [, ...parts] = recorded(`suite/${tool}`).split(/^#### (\w+), exit \d+\n/m);
  return Object.fromEntries(parts.flatMap((part, index) => (index % 2 === 0 ? [[part, parts[index + 1]]] : [])));
}
