import { posix } from 'node:path';
import { namesTool, type Reach, SOURCE_PATH } from '../../project/commands/reach.ts';
import type { ReadFile } from '../../project/commands/recipes.ts';
import { STATIC_TOOL, TEST_RUNNER } from '../../project/commands/tools.ts';
import type { FileRole } from './roles.ts';

const MOST_FILES = 500;
const EXTENSIONS = ['js', 'cjs', 'mjs', 'ts', 'mts', 'json'];
const withExtensions = (...stems: string[]) => stems.flatMap((stem) => EXTENSIONS.map((end) => `${stem}.${end}`));

const FAMILIES = [
  {
    role: 'runner',
    tool: TEST_RUNNER,
    names: [
      ...withExtensions('jest.config', 'vitest.config', 'vite.config', '.mocharc'),
      ...['package.json', '.mocharc.jsonc', '.mocharc.yml', '.mocharc.yaml'],
    ],
  },
  {
    role: 'static',
    tool: STATIC_TOOL,
    names: [...withExtensions('eslint.config', '.eslintrc'), 'tsconfig.json', 'biome.json', 'biome.jsonc'],
  },
] as const;

const SETUP_KEYS = 'setupFiles\\w*|global(?:Setup|Teardown)|testEnvironment|testResultsProcessor|snapshotSerializers';
const IMPORT = /(?<=\b(?:from|import|require\()\s?['"])\.[^'"\n]+/g;

/** What configuration extends, imports or has its tool load is configuration too, whatever it is called. */
export async function linkedFiles(reach: Reach, read: ReadFile): Promise<Map<string, FileRole>> {
  const linked = new Map<string, FileRole>();
  for (const { role, names } of FAMILIES.filter(({ tool }) => namesTool(reach, tool))) {
    const byName = [...reach.folders].flatMap((folder) => names.map((name) => posix.join(folder, name)));
    // A file that is handed to a tool may be a set-up file, and the imports of those are source.
    const queue = new Set([...reach.configs.filter((path) => /config|\.json$/.test(path)), ...byName]);
    for (const path of queue) {
      const text = await read(path);
      if (!text || linked.size > MOST_FILES) continue;
      const beside = (link: string) => posix.join(posix.dirname(path), link);
      for (const link of setupFilesIn(path, text)) linked.set(beside(link), role);
      for (const link of basesIn(text).filter((each) => !SOURCE_PATH.test(each))) {
        for (const candidate of [link, ...withExtensions(link)].map(beside)) {
          if ((await read(candidate)) === undefined) continue;
          linked.set(candidate, role);
          queue.add(candidate);
        }
      }
    }
  }
  return linked;
}

function basesIn(text: string): string[] {
  const extended = valuesOf('extends|preset', text).flatMap((value) => value.match(/(?<=['"])\.[^'"\n]+/g) ?? []);
  return [...extended, ...(text.match(IMPORT) ?? [])].filter((link) => !link.endsWith('package.json'));
}

function setupFilesIn(path: string, text: string): string[] {
  // Outside mocha's own settings, `require` names a package's entry point.
  const mocha = path.includes('.mocharc') ? text : (/"mocha"\s*:\s*\{[^}]*/.exec(text)?.[0] ?? '');
  const values = [...valuesOf(SETUP_KEYS, text), ...valuesOf('require|file', mocha)];
  return values.flatMap((value) => value.match(/[\w./-]+\.[cm]?[jt]sx?\b/g) ?? []);
}

function valuesOf(keys: string, text: string): string[] {
  const pattern = new RegExp(String.raw`\b(${keys})['"]?\s*:(\s*\[[^\]]*|(\s*- .*)+|[^,\n]*)`, 'g');
  return text.replaceAll('<rootDir>', '.').match(pattern) ?? [];
}
