import { ifPossible } from '../../model/if-possible.ts';
import { textOf } from '../../store/files.ts';
import { type Ecosystem, has, upwardsFrom } from './folder.ts';

type Manager = 'npm' | 'pnpm' | 'yarn' | 'bun';

const LOCK_FILES: [Manager, string[]][] = [
  ['pnpm', ['pnpm-lock.yaml']],
  ['yarn', ['yarn.lock']],
  ['bun', ['bun.lock', 'bun.lockb']],
  ['npm', ['package-lock.json', 'npm-shrinkwrap.json']],
];

export const node: Ecosystem = (folder) => {
  if (!has(folder, 'package.json')) return {};
  const scripts = scriptsOf(folder);
  const { manager, home } = managerOf(folder);
  const script = (...names: string[]) => {
    const name = names.find((candidate) => scripts.has(candidate));
    return name && scriptCommand(manager, name);
  };
  const testsOfPackages = manager === 'pnpm' && has(folder, 'pnpm-workspace.yaml') ? 'pnpm -r test' : undefined;
  const builtInTests = manager === 'bun' ? 'bun test' : undefined;
  const hasCompiler = has(folder, 'tsconfig.json') && textOf(folder, 'package.json').includes('"typescript"');
  return {
    test: script('test', 'test:unit', 'test:ci', 'tests') ?? testsOfPackages ?? builtInTests,
    lint: script('lint', 'lint:check', 'eslint'),
    types:
      script('typecheck', 'type-check', 'types', 'check-types', 'check:types', 'test:types', 'tsc') ??
      (hasCompiler ? 'tsc --noEmit' : undefined),
    format: script('format:check', 'fmt:check', 'check:format', 'prettier:check'),
    build: script('build', 'compile'),
    coverage:
      script('coverage', 'test:coverage', 'test:cov', 'cover') ?? testWithCoverage(manager, scripts.get('test')),
    setup: installCommand(manager, home),
  };
};

/** The command that runs each script of the folder's package, with what the script is. */
export function packageScripts(folder: string): Map<string, string> {
  const { manager } = managerOf(folder);
  return new Map([...scriptsOf(folder)].map(([name, script]) => [scriptCommand(manager, name), script]));
}

export function scriptsOf(folder: string): Map<string, string> {
  const { scripts } = parseManifest(textOf(folder, 'package.json'));
  const entries = Object.entries(scripts ?? {}).map(([name, text]) => [name, String(text)] as const);
  return new Map(entries.filter(([, script]) => script.trim() && !/no tests? specified/i.test(script)));
}

function testWithCoverage(manager: Manager, script = ''): string | undefined {
  const test = scriptCommand(manager, 'test');
  if (/\b(?:c8|nyc)\b|-coverage\b/.test(script)) return test;
  if (/[;&|]/.test(script)) return undefined;
  if (/^node .*--test\b/.test(script)) return script.replace('node', 'node --experimental-test-coverage');
  return /\b(?:jest|vitest)\b/.test(script) ? `${test}${manager === 'npm' ? ' --' : ''} --coverage` : undefined;
}

function scriptCommand(manager: Manager, name: string): string {
  // `bun test` is Bun's own runner, not the script.
  if (name === 'test' && manager !== 'bun') return `${manager} test`;
  return `${manager} run ${/^[\w:.@/-]+$/.test(name) ? name : `'${name.replaceAll("'", "'\\''")}'`}`;
}

/** A package in a monorepo has its manager named further up, in `home`. */
function managerOf(folder: string): { manager: Manager; home: string } {
  for (const home of upwardsFrom(folder)) {
    const declared = String(parseManifest(textOf(home, 'package.json')).packageManager).split('@')[0];
    const [manager] =
      LOCK_FILES.find(([name]) => name === declared) ?? LOCK_FILES.find(([, files]) => has(home, ...files)) ?? [];
    if (manager) return { manager, home };
    if (has(home, 'pnpm-workspace.yaml')) return { manager: 'pnpm', home };
  }
  return { manager: 'npm', home: folder };
}

function installCommand(manager: Manager, home: string): string | undefined {
  if (!LOCK_FILES.some(([name, files]) => name === manager && has(home, ...files))) return undefined;
  if (manager === 'npm') return 'npm ci';
  const isModernYarn = manager === 'yarn' && textOf(home, 'yarn.lock').includes('__metadata:');
  return `${manager} install ${isModernYarn ? '--immutable' : '--frozen-lockfile'}`;
}

/** A `package.json` that cannot be read says nothing. */
export function parseManifest(text: string): Record<string, unknown> {
  return Object(ifPossible(() => JSON.parse(text.replace(/^\uFEFF/, ''))));
}
