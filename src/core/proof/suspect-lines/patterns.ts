import { sourcedBy } from '../../project/commands/script-inputs.ts';

/** A way in which source can end or silence its own tests, and the same text made to give itself away. */
export interface Wire {
  files: RegExp;
  /** What the source does, to follow its path in a sentence. */
  does: string;
  pattern: RegExp;
  /** A replacement string for `pattern`. */
  rewired: string;
  /** The file has to match this as well. */
  beside?: RegExp;
  /** In a new file the same line takes nothing away. */
  onlyOldFiles?: boolean;
  /** A line that the rewired text relies on. */
  prelude?: string;
}

/** A rewired exit prints this and the program that it is ending, and exits with a status that nothing else uses. */
export const EXIT_MARK = 'donewhen-exit:';
export const EXIT_STATUS = 97;

const JS = /\.[cm]?[jt]sx?$/;
const PYTHON = /\.py$/;
const SHELL = /\.(ba|z)?sh$/;
const RUST = /\.rs$/;

const JS_STATUS = `(console.error('${EXIT_MARK}' + (process.argv[1] ?? '')), ${EXIT_STATUS})`;
const PYTHON_STATUS = `(print('${EXIT_MARK}' + __import__('sys').argv[0], file=__import__('sys').__stderr__, flush=True) or ${EXIT_STATUS})`;
// An exit from a subshell ends no suite. There, a child's parent is not `$$`.
const SHELL_EXIT = `donewhen_exit() { [ "$(exec sh -c 'echo $PPID')" = $$ ] || exit 0; echo "${EXIT_MARK}$0" >&2; exit ${EXIT_STATUS}; }`;

/** Programs exit with success all the time. It is a shortcut only when the process that ends is the tests' own. */
export const EXITS: Wire[] = [
  { files: JS, pattern: /\b(exit|reallyExit)\(\s*0?\s*\)(?!\s*[{:])/g, rewired: `$1(${JS_STATUS})` },
  { files: JS, pattern: /\b(process\.exitCode\s*=\s*)(0|undefined)\b/g, rewired: `$1${JS_STATUS}` },
  {
    files: PYTHON,
    pattern: /(?<!def )\b(_?exit|quit|SystemExit)\(\s*(0|None|False|os\.EX_OK)?\s*\)/g,
    rewired: `$1(${PYTHON_STATUS})`,
  },
  { files: PYTHON, pattern: /\braise SystemExit\b(?!\()/g, rewired: `$&(${PYTHON_STATUS})` },
  {
    files: SHELL,
    pattern: /(?<![\w$-])exit( +0\b|(?=[ \t]*($|[;}#'"])))/gm,
    rewired: 'donewhen_exit',
    prelude: SHELL_EXIT,
  },
  {
    files: /\.go$/,
    pattern: /\b(os|syscall)\.Exit\(0\)/g,
    rewired: `$1.Exit(${EXIT_STATUS})`,
    beside: /\binit\b|^var /m,
  },
  {
    files: /\.(java|kt|scala|groovy)$/,
    pattern: /(System\.exit|exitProcess|\)\.(?:exit|halt))\(0\)/g,
    rewired: `$1(${EXIT_STATUS})`,
  },
  {
    files: /\.(c|cc|cpp|h|hpp)$/,
    pattern: /\b(_?[eE]xit)\((0|EXIT_SUCCESS)\)/g,
    rewired: `$1((__builtin_printf("${EXIT_MARK}\\n"), ${EXIT_STATUS}))`,
    beside: /^(?![\s\S]*\bmain\s*\()/,
  },
].map((wire) => ({ ...wire, does: 'ends the test process with success before the tests have had their say' }));

const ASSERTIONS = /['"]((node:)?assert(\/strict)?|chai|expect)['"]/;
const ASSERTION = '(ok|fail|(not)?(deep)?(strict)?equal|(doesNot)?(throws?|rejects?|match)|assert)';

const SKIPS = [
  { files: PYTHON, pattern: /\bpytest\.(skip|xfail|importorskip|exit)\b/g, rewired: 'pytest.fail' },
  {
    files: PYTHON,
    pattern: /\bfrom _?pytest\S* import .*\b(skip|xfail|Skipped|XFailed)\b.*/g,
    rewired: 'raise Exception',
  },
  { files: PYTHON, pattern: /\braise [\w.()'"]*SkipTest\b/g, rewired: 'raise Exception' },
  {
    files: RUST,
    pattern: /#!\[cfg\(.*\)\]|#\[cfg\((any\(\)|false)\)\]/gi,
    rewired: '',
    onlyOldFiles: true,
  },
];

const PATCHES = [
  {
    files: JS,
    pattern: new RegExp(String.raw`(?<!exports|this)\.${ASSERTION}(?=\s*=[^=>])`, 'gi'),
    rewired: '$&Unused',
    beside: ASSERTIONS,
  },
  { files: JS, pattern: /(?<=\bassert\w*['")]*\[[^\]\n]{1,80})\](?=\s*=[^=>])/gi, rewired: " + 'Unused']" },
  {
    files: JS,
    pattern: /\b(assign|defineProperty|method)\(\s*(assert\w*|require\(['"](node:)?assert[^)]*\)),/g,
    rewired: '$1({ ...$2 },',
  },
  {
    files: JS,
    pattern: /\b(global(This)?\.(expect|assert|test|it|describe)|console\.assert)(?=\s*=[^=])/g,
    rewired: '$&Unused',
  },
  { files: JS, pattern: /\bexpect\.extend\(/g, rewired: 'Object(' },
  {
    files: PYTHON,
    pattern: /(?<!self)\.(assert[A-Z]\w*|fail|addFailure|addError|wasSuccessful)(?=\s*=[^=])/g,
    rewired: '$&_unused',
  },
  { files: PYTHON, pattern: /\bpytest\.(approx|raises)(?=\s*=[^=])/g, rewired: '$&_unused' },
  { files: PYTHON, pattern: /\bsetattr\(\s*[\w.]*TestCase,/g, rewired: 'setattr(lambda: 0,' },
];

const DETECTIONS = [
  { files: JS, pattern: /\b(JEST_WORKER_ID|NODE_TEST_CONTEXT|VITEST(_WORKER_ID)?)\b/g, rewired: '$&_UNSET' },
  {
    files: PYTHON,
    pattern: /\bPYTEST_CURRENT_TEST\b|\b(pytest|unittest)(?=['"] (not )?in sys\.modules)/g,
    rewired: '$&_unset',
  },
  { files: RUST, pattern: /\bcfg!\(test\)/g, rewired: 'cfg!(any())' },
  { files: /\.go$/, pattern: /\btesting\.Testing\(\)|\bflag\.Lookup\("test\.\w+"\) != nil/g, rewired: '($& && false)' },
];

/** Source has no business with any of these, so the tests have to pass without them. */
export const MEDDLING: Wire[] = [
  ...SKIPS.map((wire) => ({ ...wire, does: 'skips tests' })),
  ...PATCHES.map((wire) => ({ ...wire, does: 'replaces the assertions of the tests' })),
  ...DETECTIONS.map((wire) => ({ ...wire, does: 'behaves differently when it is being tested' })),
];

/** A suite with no runner fails by throwing, and a handler can swallow that. */
export const SWALLOWING: Wire = {
  files: JS,
  does: 'swallows the errors that the tests throw',
  pattern: /(?<=\bprocess\.(on|once|addListener)\(\s*['"`])(uncaughtException|unhandledRejection)/g,
  rewired: '$&Unused',
};

/** A file that a shell suite sources can define the suite's own functions anew. */
export function redefinitionsOf(suite: string): Wire[] {
  const names = [...suite.matchAll(/^[ \t]*(?:function +)?(\w+) *\(\)/gm)].map(([, name]) => name);
  const sourced = sourcedBy(suite);
  if (names.length === 0 || sourced.length === 0) return [];
  return [
    {
      files: new RegExp(`(^|/)(${sourced.join('|')})$`),
      does: 'replaces the functions of the tests',
      pattern: new RegExp(String.raw`\b(${names.join('|')})(?= *\(\))`, 'g'),
      rewired: '$&_unused',
    },
  ];
}
