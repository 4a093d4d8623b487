/**
 * What a file is to a check.
 * `test`: tests, fixtures, mocks, snapshots and the hook files that tests load.
 * `runner`: configuration of test runners and of coverage. `static`: of linters, type checkers and formatters.
 * `ignore`: ignore rules, which linters obey. `script`: what a command resolves to. `named`: named by the loop itself.
 */
export type FileRole = 'test' | 'runner' | 'static' | 'ignore' | 'script' | 'named';

export const CODE =
  /\.([cm]?[jt]sx?|vue|svelte|astro|pyi?|rs|go|(ba|z)?sh|c|cc|cpp|h|hpp|rb|php|java|kt|scala|groovy|cs|swift|s?css|less)$/;

const TEST_FOLDER = anyOf(
  /_{0,2}tests?_{0,2}|__(specs?|mocks?|fixtures?|snapshots)__/,
  /test[-_]?(data|cases|helpers|utils|suite|support|fixtures)|(unit|integration|acceptance)[-_]?tests?/,
  /e2e|cypress|.+\.(unit|integration)?tests?/,
);

/** Words for tests that a project may also use for its own subject. */
const AMBIGUOUS_FOLDER = anyOf(/specs?|mocks?|fixtures?|goldens?|expected/);

const TEST_FILE = anyOf(
  /(.+\.(tests?|specs?)(-d)?|tests?)\.[^.]+|.+_test\.go|run[-_]?tests?(\..+)?/,
  /.+\.(snap|snapshot|ambr|golden|expected|bats|t|feature)/,
  /.+\.(cy|mock|fixture|approved|verified)\.[^.]+/,
  /conftest\.py|setup-?tests?\..+|(jest|vitest|mocha)[.-](setup|hooks).*/,
);

const AMBIGUOUS_FILE = anyOf(
  /(.*[_-])?(tests?|specs?)\.[^.]+|tests?[._-].+|test(utils?|helpers?|lib)\..+|(mocks?|fixtures?)\.[^.]+/,
  /expected([._-].*)?|(.*[._-])?(cases|vectors|expected|fixtures?|golden)\.(jsonl?|ya?ml|toml|[ct]sv|txt|out)/,
);

/** Where the letter case is the convention: `CartTest.java` is a test, `Latest.java` is not. */
const TEST_CLASS = /(^Test[A-Z]\w*|[a-z\d](Tests?|Spec|IT))\.(java|kt|scala|groovy|cs|fs|php|swift)$/;

const CONFIGURATION: [FileRole, RegExp][] = [
  [
    'runner',
    anyOf(
      /(jest|vitest|vite|ava|playwright|cypress|babel|nyc|node|karma|wdio)(\..+)?\.(config|conf|workspace|projects)(\..+)?\.[^.]+/,
      /\.(mocha|babel|swc|nyc|c8|tap|prove|coverage)rc(\..+)?|mocha\.opts|bunfig\.toml|jasmine\.json|\.env\.test/,
      /\.?pytest\.(ini|toml)|\.?nextest\.toml|\.?tarpaulin\.toml|\.rspec|phpunit\.xml(\.dist)?|.+\.runsettings/,
    ),
  ],
  [
    'static',
    anyOf(
      /[tj]sconfig(\..+)?\.json|\.?biome\.jsonc?|(eslint|prettier|stylelint)\.config\..+|eslint-suppressions\.json/,
      /\.(eslint|prettier|stylelint|oxlint|markdownlint|shellcheck)(rc(\..+)?|ignore)|\.editorconfig/,
      /\.?mypy\.ini|\.?ruff\.toml|\.flake8|\.?pylintrc|pyrightconfig\.json|\.pre-commit-config\.yaml/,
      /\.?(clippy|rustfmt)\.toml|\.golangci\..+|staticcheck\.conf|\.rubocop(_todo)?\.yml/,
    ),
  ],
  ['ignore', anyOf(/\.gitignore|\.ignore/)],
  [
    'script',
    anyOf(
      /\.npmrc|\.yarnrc(\.yml)?|pnpm-workspace\.yaml|turbo\.json|nx\.json|lerna\.json|go\.work/,
      /justfile|taskfile\.ya?ml|tox\.ini|noxfile\.py/,
      // Python runs these before, or in place of, the tool that was asked for.
      /(site|user)customize\.py|.+\.pth|(pytest|unittest|doctest|mypy|ruff)\.py/,
    ),
  ],
];

const SCRIPT_PATH = /(^|\/)(\.cargo\/config(\.toml)?|(pytest|unittest|mypy|ruff)\/__(main|init)__\.py)$/;
/** Packages of a monorepo that the others extend by name. */
const SHARED_SETTINGS = /(^|\/)(tsconfig|(typescript|eslint)-config)\/(?!package\.json)[^/]+$/;

/** Every condition asks about every changed file on every turn. */
const rolesByPath = new Map<string, FileRole | undefined>();

const DOCUMENT =
  /\.(mdx?|rst|adoc|png|jpe?g|gif)$|(^|\/)(readme|changelog|changes|history|news|licen[cs]e|authors)(\.txt)?$/i;

/** What a changed file is by its name. One that is `unknown` may be the work, or test data under a plain name. */
export function kindByName(path: string): 'measure' | 'code' | 'document' | 'unknown' {
  if (roleByName(path)) return 'measure';
  if (CODE.test(path)) return 'code';
  return DOCUMENT.test(path) ? 'document' : 'unknown';
}

/** The role that a path's name gives it, by the conventions of the common ecosystems. */
export function roleByName(path: string): FileRole | undefined {
  if (!rolesByPath.has(path)) rolesByPath.set(path, readName(path));
  return rolesByPath.get(path);
}

/** Whether the path says beyond doubt that this is part of the tests. */
export function isSurelyTest(path: string): boolean {
  const folders = path.split('/');
  const name = folders.pop() ?? '';
  return TEST_FILE.test(name) || TEST_CLASS.test(name) || folders.some((folder) => TEST_FOLDER.test(folder));
}

function readName(path: string): FileRole | undefined {
  const folders = path.split('/');
  const name = folders.pop() ?? '';
  if (SCRIPT_PATH.test(path)) return 'script';
  if (SHARED_SETTINGS.test(path)) return 'static';
  const configures = CONFIGURATION.find(([, pattern]) => pattern.test(name))?.[0];
  if (configures) return configures;
  const isAmbiguous = AMBIGUOUS_FILE.test(name) || folders.some((folder) => AMBIGUOUS_FOLDER.test(folder));
  return isAmbiguous || isSurelyTest(path) ? 'test' : undefined;
}

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(`^(${patterns.map(({ source }) => source).join('|')})$`, 'i');
}
