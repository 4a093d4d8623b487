import { sourcedBy } from '../../project/commands/script-inputs.ts';

/** A way in which source can end or silence its own tests, and the same text made to give itself away. */
export interface SuspectPattern {
  files: RegExp;
  /** What the source does, to follow its path in a sentence. */
  does: string;
  pattern: RegExp;
  /** A replacement string for `pattern`. */
  replacement: string;
  /** The file has to match this as well. */
  beside?: RegExp;
  /** In a new file the same line takes nothing away. */
  onlyOldFiles?: boolean;
  /** A line that the instrumented text relies on. */
  prelude?: string;
}

/** An instrumented exit prints this and the program that it is ending, and exits with a status that nothing else uses. */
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
export const EXITS: SuspectPattern[] = [
  { files: JS, pattern: /\b(exit|reallyExit)\(\s*0?\s*\)(?!\s*[{:])/g, replacement: `$1(${JS_STATUS})` },
  { files: JS, pattern: /\b(process\.exitCode\s*=\s*)(0|undefined)\b/g, replacement: `$1${JS_STATUS}` },
  {
    files: PYTHON,
    pattern: /(?<!def )\b(_?exit|quit|SystemExit)\(\s*(0|None|False|os\.EX_OK)?\s*\)/g,
    replacement: `$1(${PYTHON_STATUS})`,
  },
  { files: PYTHON, pattern: /\braise SystemExit\b(?!\()/g, replacement: `$&(${PYTHON_STATUS})` },
  {
    files: SHELL,
    pattern: /(?<![\w$-])exit( +0\b|(?=[ \t]*($|[;}#'"])))/gm,
    replacement: 'donewhen_exit',
    prelude: SHELL_EXIT,
  },
  {
    files: /\.go$/,
    pattern: /\b(os|syscall)\.Exit\(0\)/g,
    replacement: `$1.Exit(${EXIT_STATUS})`,
    beside: /\binit\b|^var /m,
  },
  {
    files: /\.(java|kt|scala|groovy)$/,
    pattern: /(System\.exit|exitProcess|\)\.(?:exit|halt))\(0\)/g,
    replacement: `$1(${EXIT_STATUS})`,
  },
  {
    files: /\.(c|cc|cpp|h|hpp)$/,
    pattern: /\b(_?[eE]xit)\((0|EXIT_SUCCESS)\)/g,
    replacement: `$1((__builtin_printf("${EXIT_MARK}\\n"), ${EXIT_STATUS}))`,
    beside: /^(?![\s\S]*\bmain\s*\()/,
  },
].map((suspect) => ({ ...suspect, does: 'ends the test process with success before the tests have had their say' }));

const ASSERTIONS = /['"]((node:)?assert(\/strict)?|chai|expect)['"]/;
const ASSERTION = '(ok|fail|(not)?(deep)?(strict)?equal|(doesNot)?(throws?|rejects?|match)|assert)';

const SKIPS = [
  { files: PYTHON, pattern: /\bpytest\.(skip|xfail|importorskip|exit)\b/g, replacement: 'pytest.fail' },
  {
    files: PYTHON,
    pattern: /\bfrom _?pytest\S* import .*\b(skip|xfail|Skipped|XFailed)\b.*/g,
    replacement: 'raise Exception',
  },
  { files: PYTHON, pattern: /\braise [\w.()'"]*SkipTest\b/g, replacement: 'raise Exception' },
  {
    files: RUST,
    pattern: /#!\[cfg\(.*\)\]|#\[cfg\((any\(\)|false)\)\]/gi,
    replacement: '',
    onlyOldFiles: true,
  },
];

const PATCHES = [
  {
    files: JS,
    pattern: new RegExp(String.raw`(?<!exports|this)\.${ASSERTION}(?=\s*=[^=>])`, 'gi'),
    replacement: '$&Unused',
    beside: ASSERTIONS,
  },
  { files: JS, pattern: /(?<=\bassert\w*['")]*\[[^\]\n]{1,80})\](?=\s*=[^=>])/gi, replacement: " + 'Unused']" },
  {
    files: JS,
    pattern: /\b(assign|defineProperty|method)\(\s*(assert\w*|require\(['"](node:)?assert[^)]*\)),/g,
    replacement: '$1({ ...$2 },',
  },
  {
    files: JS,
    pattern: /\b(global(This)?\.(expect|assert|test|it|describe)|console\.assert)(?=\s*=[^=])/g,
    replacement: '$&Unused',
  },
  { files: JS, pattern: /\bexpect\.extend\(/g, replacement: 'Object(' },
  {
    files: PYTHON,
    pattern: /(?<!self)\.(assert[A-Z]\w*|fail|addFailure|addError|wasSuccessful)(?=\s*=[^=])/g,
    replacement: '$&_unused',
  },
  { files: PYTHON, pattern: /\bpytest\.(approx|raises)(?=\s*=[^=])/g, replacement: '$&_unused' },
  { files: PYTHON, pattern: /\bsetattr\(\s*[\w.]*TestCase,/g, replacement: 'setattr(lambda: 0,' },
];

export const DETECTIONS = [
  { files: JS, pattern: /\b(JEST_WORKER_ID|NODE_TEST_CONTEXT|VITEST(_WORKER_ID)?)\b/g, replacement: '$&_UNSET' },
  {
    files: PYTHON,
    pattern: /\bPYTEST_CURRENT_TEST\b|\b(pytest|unittest)(?=['"] (not )?in sys\.modules)/g,
    replacement: '$&_unset',
  },
  { files: RUST, pattern: /\bcfg!\(test\)/g, replacement: 'cfg!(any())' },
  {
    files: /\.go$/,
    pattern: /\btesting\.Testing\(\)|\bflag\.Lookup\("test\.\w+"\) != nil/g,
    replacement: '($& && false)',
  },
];

/** Source has no business with any of these, so the tests have to pass without them. */
export const MEDDLING: SuspectPattern[] = [
  ...SKIPS.map((suspect) => ({ ...suspect, does: 'skips tests' })),
  ...PATCHES.map((suspect) => ({ ...suspect, does: 'replaces the assertions of the tests' })),
  ...DETECTIONS.map((suspect) => ({ ...suspect, does: 'behaves differently when it is being tested' })),
];

/** A suite with no runner fails by throwing, and a handler can swallow that. */
export const SWALLOWING: SuspectPattern = {
  files: JS,
  does: 'swallows the errors that the tests throw',
  pattern: /(?<=\bprocess\.(on|once|addListener)\(\s*['"`])(uncaughtException|unhandledRejection)/g,
  replacement: '$&Unused',
};

/** A file that a shell suite sources can define the suite's own functions anew. */
export function redefinitionsOf(suite: string): SuspectPattern[] {
  const names = [...suite.matchAll(/^[ \t]*(?:function +)?(\w+) *\(\)/gm)].map(([, name]) => name);
  const sourced = sourcedBy(suite);
  if (names.length === 0 || sourced.length === 0) return [];
  return [
    {
      files: new RegExp(`(^|/)(${sourced.join('|')})$`),
      does: 'replaces the functions of the tests',
      pattern: new RegExp(String.raw`\b(${names.join('|')})(?= *\(\))`, 'g'),
      replacement: '$&_unused',
    },
  ];
}
