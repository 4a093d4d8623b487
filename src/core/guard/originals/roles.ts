/**
 * What a file is to a check.
 * `test`: tests, fixtures, mocks, snapshots and the hook files that tests load.
 * `runner`: configuration of test runners and of coverage. `static`: of linters, type checkers and formatters.
 * `ignore`: ignore rules, which linters obey. `script`: what a command resolves to. `named`: named by the loop itself.
 */
export type Role = 'test' | 'runner' | 'static' | 'ignore' | 'script' | 'named';

const TEST_FOLDER = anyOf(
  /_{0,2}(tests?|specs?|mocks?|fixtures?)_{0,2}/,
  /__snapshots__|test[-_]?(data|cases|helpers|utils|suite)|(unit|integration|acceptance)[-_]?tests?/,
  /e2e|cypress|goldens?|expected|.+\.(unit|integration)?tests?/,
);

const TEST_FILE = anyOf(
  /(.*[._-])?(tests?|specs?)(-d)?\.[^.]+/,
  /tests?[._-].+|run[-_]?tests?(\..+)?|expected([._-].*)?/,
  /.+\.(snap|snapshot|ambr|golden|expected|bats|t|feature)/,
  /.+\.(cy|mock|fixture|approved|verified)\.[^.]+/,
  /conftest\.py|setup-?tests?\..+|(jest|vitest|mocha)[.-](setup|hooks).*/,
);

/** Where the letter case is the convention: `CartTest.java` is a test, `Latest.java` is not. */
const TEST_CLASS = /(^Test[A-Z]\w*|[a-z\d](Tests?|Spec|IT))\.(java|kt|scala|groovy|cs|fs|php|swift)$/;

const CONFIGURATION: [Role, RegExp][] = [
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
      /(site|user)customize\.py|.+\.pth|(pytest|unittest|mypy|ruff|coverage)\.py/,
    ),
  ],
];

const SCRIPT_PATH = /(^|\/)(\.cargo\/config(\.toml)?|(pytest|unittest)\/__(main|init)__\.py)$/;

const TEST_SOURCE = new RegExp(
  [
    /(from|require\()\s*['"](node:test|vitest|@jest\/globals|@playwright\/test|bun:test|ava|tape|tap|mocha)['"]/,
    /^(describe|suite)\(\s*['"`]/,
    /^(def test_\w+\(|class \w+\((unittest\.)?TestCase\))/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'm',
);

/** The role that a path's name gives it, by the conventions of the common ecosystems. */
export function roleByName(path: string): Role | undefined {
  const folders = path.split('/');
  const name = folders.pop() ?? '';
  if (SCRIPT_PATH.test(path)) return 'script';
  const configures = CONFIGURATION.find(([, pattern]) => pattern.test(name))?.[0];
  if (configures) return configures;
  const isTest = TEST_FILE.test(name) || TEST_CLASS.test(name) || folders.some((folder) => TEST_FOLDER.test(folder));
  return isTest ? 'test' : undefined;
}

/** For tests that are kept under a name that no convention covers. */
export function readsLikeTest(path: string, text: string): boolean {
  return /\.([cm]?[jt]sx?|py)$/.test(path) && TEST_SOURCE.test(text) && !text.includes('import.meta.vitest');
}

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(`^(${patterns.map(({ source }) => source).join('|')})$`, 'i');
}
