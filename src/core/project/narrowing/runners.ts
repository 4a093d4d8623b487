import { posix } from 'node:path';

/** One test by the name that its runner prints, or without a name every test of a file. */
export interface ChosenTest {
  name?: string;
  file?: string;
}

/** `file` is a test file that exists, as seen from where the runner starts. */
export interface LocatedTest extends ChosenTest {
  text?: string;
}

/** How one test runner is told to run only some of its tests. */
export interface Runner {
  /** Matches a command from the runner's name on, as far as its arguments begin. */
  starts: RegExp;
  /** The files that its tests are in. */
  files: RegExp;
  /** An option with which the command makes a choice of its own, which ours would widen. */
  conflicts?: RegExp;
  /** Nothing, if one of the tests cannot be named. */
  choose(tests: LocatedTest[]): Choice | undefined;
}

interface Choice {
  /** These take the place of the files and folders that the command names. */
  paths?: string[];
  /** These follow the runner's name. */
  options?: string[];
  /** This picks the tests within `paths`, unless the command has such a choice of its own. */
  within?: string;
  /** These follow all its arguments, and a `--`. */
  passedOn?: string[];
}

export const SCRIPT = /\.([cm]?[jt]sx?|coffee)$/;
const JVM = /\.(java|kt|groovy|scala)$/;
/** More titles than this would make a command too long, so their files are run instead. */
const MOST_TITLES = 20;

export const RUNNERS: Runner[] = [
  {
    starts: /^(node|tsx)(?= (.* )?--test( |$))/,
    files: SCRIPT,
    conflicts: /^--test-name-pattern$/,
    // A subtest is only found while its parent runs, so the outermost title is the one to ask for.
    choose(tests) {
      const titles = titlesOf(tests, ([first]) => `^${literal(first)}( . |$)`);
      return byFile(tests, { within: titles && `--test-name-pattern=${titles}` });
    },
  },
  { starts: /^jest(\.js)?/, ...likeJest(['--runTestsByPath']) },
  { starts: /^vitest(\.mjs)?( run)?/, ...likeJest([]) },
  {
    starts: /^_?mocha(\.js)?/,
    files: SCRIPT,
    conflicts: /^(-[gfi]|--f?grep|--invert)$/,
    // A timeout has no file, and files on the command line only add to those in .mocharc.
    choose(tests) {
      const titles = idsOf(tests, ({ name }) => (name && !name.includes('" hook') ? titlePattern(name) : undefined));
      return titles ? { options: ['--grep', titles.join('|')] } : byFile(tests);
    },
  },
  {
    starts: /^py\.?test/,
    files: /\.py$/,
    choose(tests) {
      const paths = idsOf(tests, ({ file, name = '' }) => file && file + (/::[^[]+/.exec(name)?.[0] ?? ''));
      return paths && { paths };
    },
  },
  {
    starts: /^(unittest( discover)?|manage\.py test)/,
    files: /\.py$/,
    conflicts: /^-k$/,
    choose(tests) {
      const ids = idsOf(
        tests,
        ({ name, file }) => name?.replace(/.*_FailedTest\.|\.(setUp|tearDown)\w+$/, '') ?? stemOf(file),
      );
      return ids && { options: ids.map((id) => `-k${id}`) };
    },
  },
  {
    starts: /^go test/,
    files: /_test\.go$/,
    conflicts: /^--?(test\.)?run$/,
    choose(tests) {
      const ids = idsOf(tests, declared(/ > (\w+)/, /^func ((?:Test|Example|Fuzz)\w*)\(/gm));
      return ids && { options: ['-v', '-run', `^(${ids.join('|')})$`] };
    },
  },
  {
    starts: /^cargo( \+\S+)? test/,
    files: /\.rs$/,
    choose(tests) {
      const passedOn = idsOf(tests, declared(/^(?:\S+ > )?([\w:./-]+)/, /#\[(?:\w+::)?\w*test\b[^{]*?\bfn (\w+)/g));
      return passedOn && { passedOn };
    },
  },
  {
    starts: /^mvnw?(\.cmd)?(?= (.* )?(test|package|verify)( |$))/,
    files: JVM,
    conflicts: /^(-Dtest|install|deploy)$/,
    choose(tests) {
      const ids = idsOf(tests, classOf);
      return ids && { options: [`-Dtest=${ids.join()}`, '-Dsurefire.failIfNoSpecifiedTests=false'] };
    },
  },
  {
    starts: /^gradlew?(\.bat)?( \S+)*? (\S*:)?test/,
    files: JVM,
    conflicts: /^--tests$/,
    choose(tests) {
      const ids = idsOf(tests, classOf);
      // A subproject that has none of these classes fails, and must not keep the others from running.
      return ids && { options: [...ids.flatMap((id) => ['--tests', id]), '--continue'] };
    },
  },
];

function likeJest(options: string[]): Omit<Runner, 'starts'> {
  return {
    files: SCRIPT,
    conflicts: /^(-t|--testNamePattern)$/,
    choose(tests) {
      const titles = titlesOf(tests, (path) => literal(path.at(-1)));
      return byFile(tests, { options, within: titles && `--testNamePattern=${titles}` });
    },
  };
}

function byFile(tests: LocatedTest[], more?: Choice): Choice | undefined {
  const paths = idsOf(tests, ({ file }) => file);
  return paths && { paths, ...more };
}

/** One pattern for the titles of all these tests. Nothing, if one of them is a whole file. */
function titlesOf(tests: LocatedTest[], patternOf: (path: string[]) => string): string | undefined {
  const titles = idsOf(tests, ({ name }) => (name && !SCRIPT.test(name) ? patternOf(name.split(' > ')) : undefined));
  return titles && titles.length <= MOST_TITLES ? titles.join('|') : undefined;
}

/** What the runner calls these tests, each once. Nothing, if it has no name for one of them. */
function idsOf(tests: LocatedTest[], idOf: (test: LocatedTest) => string | string[] | undefined): string[] | undefined {
  const ids = tests.map((test) => [idOf(test) ?? []].flat());
  return ids.every((each) => each.length > 0) ? [...new Set(ids.flat())] : undefined;
}

/** For a runner that takes no files: the part of a name that it does take, or all the tests that a file declares. */
function declared(inName: RegExp, inText: RegExp) {
  return ({ name, text = '' }: LocatedTest) =>
    name ? inName.exec(name)?.[1] : [...text.matchAll(inText)].map(([, id = '']) => id);
}

function classOf({ name = '', file }: LocatedTest): string | undefined {
  return stemOf(file) ?? /\b[A-Z]\w*/.exec(name)?.[0];
}

function stemOf(file: string | undefined): string | undefined {
  return file && posix.parse(file).name;
}

/** Mocha joins the titles with spaces. */
function titlePattern(name: string): string {
  return `^${name.split(' > ').map(literal).join('( | . )')}$`;
}

/** Whatever a shell or a pattern might misread matches as any character. */
function literal(title = ''): string {
  return title.replace(/[^\w ]/g, '.');
}
