import { posix } from 'node:path';
import type { Site } from '../../conditions/kind.ts';
import { folderOf, pathInRoot } from '../../conditions/paths.ts';
import type { Condition } from '../../loop/schema.ts';
import { CHECK_WORD, type Reach, reachOf } from '../commands/reach.ts';
import type { Project } from '../commands/recipes.ts';
import { PLUMBING, STATIC_TASK, STATIC_TOOL, TEST_RUNNER } from '../commands/tools.ts';
import type { Role } from './roles.ts';
import { setupFiles } from './setup-files.ts';

/** Which originals one condition's verdict rests on. */
export interface Scope {
  kind: 'tests' | 'coverage' | 'static' | 'data';
  roles: readonly Role[];
  reach: Reach;
  /** The text of its check scripts, which may name further files. */
  scriptText: string;
  /** Scripts and test files that the command names and that did not exist at the start: the maker is meant to write them. */
  wanted: string[];
}

const ROLES: Record<Scope['kind'], readonly Role[]> = {
  tests: ['test', 'runner', 'static', 'script', 'named'],
  coverage: ['runner', 'script', 'named'],
  static: ['static', 'ignore', 'script', 'named'],
  data: ['named'],
};

/** Signs that a program passes judgement on something, or starts another that may. */
const JUDGES =
  /assert|expect|test|check|verif|\b(pass|fail|ok\b|diff|throw|raise|die|abort)|exit(Code|\W{1,2}[^\s0)])|subprocess|child_process|os\.system/i;

export async function scopeOf(condition: Condition, runsTests: boolean, site: Site, project: Project): Promise<Scope> {
  const cwd = pathInRoot(site.root, folderOf(condition, site)) ?? '';
  const reach = await reachOf('command' in condition ? condition.command : '', cwd, project.read, project.list);
  const kind = kindOf(condition, reach, runsTests);

  const named = [...reach.scripts, ...reach.tests.filter((path) => /^[^*]*\.\w+$/.test(path))];
  const texts = new Map(await Promise.all(named.map(async (path) => [path, await project.read(path)] as const)));
  if (condition.kind === 'run' && kind === 'tests' && !runsTests && !namesTestRunner(reach)) {
    // With body options the output is judged, so the program that prints it is the work. So is one that judges nothing.
    const judgesOutput = Object.values(condition.body).some((option) => option !== undefined);
    const isWork = (path: string) => judgesOutput || (isProgram(path) && !JUDGES.test(texts.get(path) ?? 'assert'));
    reach.scripts = reach.scripts.filter((path) => CHECK_WORD.test(posix.basename(path)) || !isWork(path));
  }
  const scriptText = reach.scripts.map((path) => texts.get(path)).join('\n');
  if (namesTestRunner(reach)) reach.scripts.push(...(await setupFiles(cwd, project)));
  return { kind, roles: ROLES[kind], reach, scriptText, wanted: named.filter((path) => texts.get(path) === undefined) };
}

/** A shell script may judge by nothing more than the status of its last line. */
function isProgram(path: string): boolean {
  return /\.([cm]?[jt]s|py|rb|php)$/.test(path);
}

export function namesTestRunner({ programs }: Reach): boolean {
  return programs.some((program) => TEST_RUNNER.test(program));
}

/** A command that is not recognised is taken for a test run, which guards the most. */
function kindOf(condition: Condition, reach: Reach, runsTests: boolean): Scope['kind'] {
  if (!('command' in condition)) return 'data';
  if (condition.kind === 'coverage') return 'coverage';
  if (condition.kind === 'regression' || runsTests || namesTestRunner(reach)) return 'tests';
  const tools = reach.programs.filter((program) => !PLUMBING.test(program));
  const allStatic = (names: string[], pattern: RegExp) => names.length > 0 && names.every((name) => pattern.test(name));
  return allStatic(tools, STATIC_TOOL) || allStatic(reach.tasks, STATIC_TASK) ? 'static' : 'tests';
}
