import { posix } from 'node:path';
import type { Project } from '../commands/recipes.ts';

const CONFIGURATION = [
  'package.json',
  ...['jest.config', 'vitest.config', 'vite.config'].flatMap((stem) =>
    ['js', 'cjs', 'mjs', 'ts', 'mts', 'json'].map((extension) => `${stem}.${extension}`),
  ),
  ...['js', 'cjs', 'json', 'jsonc', 'yml', 'yaml'].map((extension) => `.mocharc.${extension}`),
];

const SETUP_KEYS = 'setupFiles\\w*|global(?:Setup|Teardown)|testEnvironment|testResultsProcessor|snapshotSerializers';

/** The files that a test runner's configuration has it load around the tests, whatever they are called. */
export async function setupFiles(cwd: string, { read }: Project): Promise<string[]> {
  const found = await Promise.all(
    CONFIGURATION.map(async (name) => {
      const whole = (await read(posix.join(cwd, name))) ?? '';
      // Outside mocha's own settings, `require` names a package's entry point.
      const mocha = name.startsWith('.mocharc') ? whole : (/"mocha"\s*:\s*\{[^}]*/.exec(whole)?.[0] ?? '');
      return [...valuesOf(SETUP_KEYS, whole), ...valuesOf('require|file', mocha)];
    }),
  );
  return found.flat().map((path) => posix.join(cwd, path));
}

function valuesOf(keys: string, text: string): string[] {
  const values = text.match(new RegExp(String.raw`\b(${keys})['"]?\s*:(\s*\[[^\]]*|(\s*- .*)+|[^,\n]*)`, 'g')) ?? [];
  return values.flatMap((value) => value.replaceAll('<rootDir>', '.').match(/[\w./-]+\.[cm]?[jt]sx?\b/g) ?? []);
}
