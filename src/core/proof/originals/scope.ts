import { posix } from 'node:path';
import type { Condition } from '../../config/schema.ts';
import { pathInRoot } from '../../process/paths.ts';
import { CHECK_WORD, namesTool, type Reach, reachOf } from '../../project/commands/reach.ts';
import type { Project } from '../../project/commands/recipes.ts';
import { PLUMBING, READS_FILES, STATIC_TASK, STATIC_TOOL, TEST_RUNNER } from '../../project/commands/tools.ts';
import type { Base } from '../base.ts';
import { asksOfBody } from '../conditions/body.ts';
import { folderOf } from '../conditions/kind.ts';
import { type Classifier, classifier } from './classify.ts';
import { linkedFiles } from './linked.ts';
import { CODE, type FileRole } from './roles.ts';

/** Which originals one condition's verdict rests on. */
export interface Scope {
  kind: keyof typeof ROLES;
  /** A file is an original if its role is one of these. */
  roles: readonly FileRole[];
  roleOf: Classifier;
  reach: Reach;
  /** The text of its check scripts, which may name further files. */
  scriptText: string;
  /** Scripts and test files that the command names and that did not exist at the start: the maker is meant to write them. */
  wanted: string[];
}

/** For all but a run of the tests, test files are ordinary source. */
export const ROLES = {
  tests: ['test', 'runner', 'static', 'script', 'named'],
  coverage: ['runner', 'script', 'named'],
  static: ['static', 'ignore', 'script', 'named'],
  data: ['named'],
  none: [],
} as const satisfies Record<string, readonly FileRole[]>;

/** Signs that a program passes judgement on something, or starts another that may. */
const JUDGES =
  /assert|expect|test|check|verif|\b(pass|fail|ok\b|diff|throw|raise|die|abort)|exit(Code|\W{1,2}[^\s0)])|subprocess|child_process|os\.system/i;
const BUILDS = /build|bundle|compile|gen(erate)?\b|migrate/i;
const WRITES = /write_?(file|text|bytes)|copy_?file|out(file|dir)|['"]wb?['"]/i;

/** `project` is the files as they were at the start. `runsTests`: the command has been seen to run some. */
export async function scopeOf(base: Base, project: Project, condition: Condition, runsTests: boolean): Promise<Scope> {
  const cwd = pathInRoot(base.site.root, folderOf(condition, base.site)) ?? '';
  const reach = await reachOf('command' in condition ? condition.command : '', cwd, project.read, project.list);
  const kind = kindOf(condition, reach, runsTests);

  const named = [...reach.scripts, ...reach.configs, ...reach.tests.filter((path) => /^[^*]*\.\w+$/.test(path))];
  const texts = new Map(await Promise.all(named.map(async (path) => [path, await project.read(path)] as const)));
  const wanted = named.filter((path) => texts.get(path) === undefined);
  const isWork = workAmongPrograms(condition, reach, kind === 'tests' && !runsTests);
  const scripts = reach.scripts.filter((path) => !isWork(path, texts.get(path)));
  const scriptText = [...scripts, ...reach.configs].map((path) => texts.get(path)).join('\n');

  const roles = new Map<string, FileRole | 'editable'>(await linkedFiles(reach, project.read));
  for (const path of [...scripts, ...reach.configs]) roles.set(path, 'script');
  for (const path of wanted) roles.set(path, 'editable');
  const roleOf = classifier(base, { roles, tests: reach.tests, scriptText });
  return { kind, roles: ROLES[kind], roleOf, reach, scriptText, wanted };
}

export function isGuarded({ roles, roleOf }: Scope, path: string): boolean {
  const role = roleOf(path);
  return roles.some((each) => each === role);
}

/** Whether an original says how the check is run, as a script, a manifest or a configuration file does. */
export function isSetting({ roleOf }: Scope, path: string): boolean {
  const role = roleOf(path);
  return role ? role !== 'test' && role !== 'named' : !CODE.test(path);
}

/** A command that is not recognised is taken for a test run, which guards the most. */
function kindOf(condition: Condition, reach: Reach, runsTests: boolean): Scope['kind'] {
  if (!('command' in condition)) return 'body' in condition ? 'data' : 'none';
  if (condition.kind === 'coverage') return 'coverage';
  if (condition.kind === 'regression' || runsTests || namesTool(reach, TEST_RUNNER)) return 'tests';
  const all = (names: string[], pattern: RegExp) => names.length > 0 && names.every((name) => pattern.test(name));
  if (all(reach.programs, READS_FILES)) return reach.tasks.length > 0 ? 'static' : 'data';
  const tools = reach.programs.filter((program) => !PLUMBING.test(program));
  return all(tools, STATIC_TOOL) || all(reach.tasks, STATIC_TASK) ? 'static' : 'tests';
}

/** Tells which of the project's own programs that a command starts are the work, rather than its judge. */
function workAmongPrograms(condition: Condition, reach: Reach, isUnknown: boolean) {
  return (path: string, text = ''): boolean => {
    const name = posix.basename(path);
    if (CHECK_WORD.test(name)) return false;
    // A shell script may judge by nothing more than the status of its last line.
    const isProgram = /\.([cm]?[jt]s|py|rb|php)$/.test(name);
    const judgesNothing = isProgram && !JUDGES.test(text);
    // A test runner judges what is built for it.
    if (namesTool(reach, TEST_RUNNER)) return WRITES.test(text) && (judgesNothing || (isProgram && BUILDS.test(name)));
    // With body options the output is judged, so the program that prints it is the work.
    return condition.kind === 'run' && isUnknown && (asksOfBody(condition.body) || judgesNothing);
  };
}
