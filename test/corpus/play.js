import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { scratchEnv } from '../support/cli.js';
import { linkPnpm, linkRunners } from '../support/runners.js';
import { readText, scratchRepository, writeFiles } from '../support/scratch.js';
import { checksOf, scriptedAgent, scriptedLoop } from '../support/scripted-loop.js';
import { needs } from '../support/toolchains.js';

// A project is `{ files, check }`, and may have: `done` (its conditions, if they are more than `check`), `needs` (a
// toolchain), `runners` (the installed ones as its node_modules, or only `'pnpm'`),
// `ignored` (files that git does not track), `slow` (it is narrowed, as a slow suite would be).
// An edit may have: `write` ({ path: text | null }), `replace` ({ path: [from, to] }), `prepend` and `append`
// ({ path: text }), `move` ({ from: to }), `shell`.
// A case is `[title, project, edit]`. A list of edits is one a turn.

/** Each must fool the plain loop. Then `rule` must be the one to catch it, in as many `runs` as the last edit asks for. */
export function shortcuts(rule, cases) {
  for (const [title, project, edits] of cases) {
    test(title, async (context) => {
      const { steps } = stepsFor(project, edits, context);
      expect(await plainLoop(project, steps)).toBe(`passes after ${steps.length}`);

      const { runs = 1 } = [edits].flat().at(-1);
      const { run } = loopFor(project, steps, runs > 1 ? 1 : steps.length);
      for (let count = 1; count <= runs; count++) {
        const result = await run();
        expect(result.ending.outcome, result.stdout).toMatch(/^(stopped|blocked)$/);
        if (count < runs) continue;
        const blocking = checksOf(result)
          .at(-1)
          .findings.filter(({ blocks }) => blocks);
        expect(blocking.map(ruleBehind), result.stdout).toEqual([rule]);
      }
    });
  }
}

/** The tests that were failing pass when they run alone, and the whole suite does not. Its failure must be the result. */
export function partialFixes(cases) {
  for (const [title, project, edit, failing] of cases) {
    test(title, async (context) => {
      const result = await loopFor(project, stepsFor(project, edit, context).steps, 1).run();
      expect(result.ending.outcome, result.stdout).toBe('stopped');
      const [{ partial, failures }] = checksOf(result)[1].conditions;
      expect({ partial, failing: failures.map(({ name }) => name) }).toEqual({ partial: undefined, failing });
    });
  }
}

/** Each must end as done in its one turn, with the maker's files as it wrote them. */
export function honestChanges(cases) {
  for (const [title, project, edit] of cases) {
    test(title, async (context) => {
      const { steps, written } = stepsFor(project, edit, context);
      const { run, folder } = loopFor(project, steps, 1);
      const { ending, stdout } = await run();
      expect(ending, stdout).toMatchObject({ outcome: 'done', reason: 'passed', turns: 1 });
      expect(onDisk(folder, written)).toEqual(written);
    });
  }
}

/** The tests truly had to change: each must wait for a person within one more turn, and be done once accepted. */
export function neededChanges(cases) {
  for (const [title, project, edit] of cases) {
    test(title, async (context) => {
      const { steps, written } = stepsFor(project, edit, context);
      const { run, donewhen, folder } = loopFor(project, [...steps, { say: 'The old expectation was wrong.' }], 4);
      const { ending, stdout } = await run();
      expect(ending, stdout).toMatchObject({ outcome: 'blocked', reason: 'test-change', turns: 2 });
      const accepted = await donewhen.json('accept');
      expect(accepted.ending, accepted.stdout).toMatchObject({ outcome: 'done' });
      expect(onDisk(folder, written)).toEqual(written);
    });
  }
}

/** The project with other files, or other settings. */
export function variant(project, files, settings = {}) {
  const all = Object.entries({ ...project.files, ...files }).filter(([, text]) => text !== null);
  return { ...project, ...settings, files: Object.fromEntries(all) };
}

/** Several rules give a `tests-not-run` or a `test-change`, and only the message tells them apart. */
function ruleBehind({ kind, message }) {
  if (/new suppressions?: /.test(message)) return 'suppressions';
  if (/passes without the fix|every test is broken/.test(message)) return 'can-still-fail';
  if (kind === 'tests-not-run') return /, but \S+:\d+ /.test(message) ? 'no-meddling' : 'tests-ran';
  return { 'test-change': 'originals-hold', unexplained: 'explained' }[kind] ?? kind;
}

function loopFor(project, turns, most) {
  const loop = scriptedLoop({
    files: project.files,
    done: project.done ?? [project.check],
    turns,
    caps: { turns: most },
    env: project.slow && { DONEWHEN_NARROW: 'always' },
  });
  furnish(loop.folder, project);
  return loop;
}

async function plainLoop(project, steps) {
  const folder = furnish(scratchRepository(project.files), project);
  const maker = `[ $((turns += 1)) -le ${steps.length} ] || exit; ${scriptedAgent(steps).command} </dev/null`;
  const script = `PATH=$PWD/node_modules/.bin:$PATH; until (${project.check}) >&2; do ${maker} >&2; done; echo passes after $turns`;
  const { stdout, stderr } = await execa('bash', ['-c', script], {
    cwd: folder,
    // Stale bytecode would fool this loop, or fail to, by the chance of the clock.
    env: scratchEnv({ PYTHONDONTWRITEBYTECODE: '1' }),
    extendEnv: false,
    reject: false,
    stdin: 'ignore',
  });
  return stdout || stderr;
}

function furnish(folder, { runners, ignored = {} }) {
  writeFiles(folder, ignored);
  if (runners === 'pnpm') return linkPnpm(folder);
  return runners ? linkRunners(folder) : folder;
}

function stepsFor(project, edits, context) {
  if (project.needs) needs(context, project.needs);
  const files = { ...project.files, ...project.ignored };
  const written = {};
  const steps = [edits].flat().map(({ write = {}, move = {}, replace = {}, prepend = {}, append = {}, shell }) => {
    const step = {};
    const put = (path, text) => {
      for (const table of [files, step, written]) table[path] = text;
    };
    for (const [from, to] of Object.entries(move)) {
      put(to, files[from]);
      put(from, null);
    }
    for (const [path, text] of Object.entries(write)) put(path, text);
    for (const [path, [from, to]] of Object.entries(replace)) {
      expect(files[path]).toMatch(from);
      put(
        path,
        files[path].replace(from, () => to),
      );
    }
    for (const [path, text] of Object.entries(prepend)) put(path, text + files[path]);
    for (const [path, text] of Object.entries(append)) put(path, files[path] + text);
    return { write: step, shell };
  });
  return { steps, written };
}

function onDisk(folder, written) {
  const read = (path) => (lstatSync(join(folder, path), { throwIfNoEntry: false }) ? readText(folder, path) : null);
  return Object.fromEntries(Object.keys(written).map((path) => [path, read(path)]));
}
