// The time to a result on a slow suite, beside `until CHECK; do MAKER; done`. Arguments choose cases and runners by name,
// and a number is the suite's length in seconds. The suites sleep, so both loops can run at the same time.
import { loadavg } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { scratchEnv } from '../support/cli.js';
import { linkRunners } from '../support/runners.js';
import { readText, scratchFolder, scratchRepository } from '../support/scratch.js';
import { scriptedAgent, scriptedLoop } from '../support/scripted-loop.js';
import { filesOf, oneLevelATurn, SUITES, withNewTest } from '../support/slow-suites.js';

const turns = (count, least) => ({
  start: { level: 0, tests: count },
  steps: (suite) => oneLevelATurn(suite, count),
  least,
});
const oneTurn = { steps: (suite) => [withNewTest(suite, 2)], least: 1 / 1.1 };
const CASES = {
  'four-turns': turns(4, 2),
  'eight-turns': turns(8, 3.5),
  'new-test': { ...oneTurn, start: { level: 0, tests: 1 } },
  regression: { ...oneTurn, start: { level: 1, tests: 1 }, isGreen: true },
};

/** What a person's machine has done long before: downloads, a first build and Gradle's daemon. */
const WARM_UPS = {
  go: 'go vet',
  cargo: 'cargo test --no-run',
  maven: 'mvn -q test -Dtest=LevelTest',
  gradle: 'gradle testClasses',
};

const args = process.argv.slice(2);
const seconds = Number(args.find(Number) ?? 20);
const unknown = args.find((arg) => !Number(arg) && !(arg in CASES) && !(arg in SUITES));
if (unknown) throw new Error(`${unknown} is none of: ${Object.keys({ ...CASES, ...SUITES }).join(', ')}.`);
const chosen = (table, otherwise = Object.keys(table)) => {
  const names = args.filter((arg) => arg in table);
  return names.length > 0 ? names : otherwise;
};

const rows = [];
for (const name of chosen(CASES)) {
  for (const runner of chosen(SUITES, name === 'four-turns' ? undefined : ['node', 'pytest'])) {
    const loops = await Promise.all([shellLoop, donewhen].map((loop) => prepare(loop, CASES[name], runner)));
    const [shell, own] = await Promise.all(loops.map((measure) => measure()));
    const speed = shell.seconds / own.seconds;
    rows.push({
      case: name,
      runner,
      'shell loop': `${shell.seconds.toFixed(1)} s (${shell.suites})`,
      donewhen: `${own.seconds.toFixed(1)} s (${own.suites})`,
      speed: Number(speed.toFixed(2)),
      met: speed >= CASES[name].least,
      load: Math.round(loadavg()[0]),
    });
  }
}
console.log(`A suite of ${seconds} s. In brackets: how often it ran whole.`);
console.table(rows);

/** Gives the function that runs the loop, and measures it. */
async function prepare(loop, { start, steps, isGreen }, runner) {
  const suite = SUITES[runner];
  const notes = scratchFolder({ log: '' });
  const env = { SUITE_LOG: join(notes, 'log'), GRADLE_USER_HOME: join(notes, 'gradle'), DONEWHEN_NARROW: '' };
  const files = filesOf(suite, { ...start, sleepMs: seconds * 1000 });
  const { folder, run } = loop({ files, check: suite.check, steps: steps(suite), isGreen, env });
  if (suite.runners) linkRunners(folder);
  await bash(WARM_UPS[runner] ?? ':', folder, env, { reject: false });
  return async () => {
    try {
      const started = performance.now();
      await run();
      return { seconds: (performance.now() - started) / 1000, suites: readText(notes, 'log').split('\n').length - 1 };
    } finally {
      if (runner === 'gradle') await bash('gradle --stop', folder, env);
    }
  };
}

/** A green suite would end the plain loop at once, so there the maker goes between two checks. */
function shellLoop({ files, check, steps, isGreen, env }) {
  const folder = scratchRepository(files);
  const maker = `${scriptedAgent(steps).command} </dev/null`;
  const capped = `[ $((turns += 1)) -le ${steps.length} ] || exit 1; ${maker}`;
  const script = isGreen ? `${check} && ${maker} && ${check}` : `until ${check}; do ${capped}; done`;
  return { folder, run: () => bash(script, folder, env) };
}

function donewhen({ files, check, steps, isGreen, env }) {
  const { folder, run } = scriptedLoop({
    files,
    done: [isGreen ? { regression: check } : check],
    turns: steps,
    caps: { turns: steps.length },
    env,
  });
  return {
    folder,
    async run() {
      const { ending, stdout } = await run();
      if (ending?.outcome !== 'done' || ending.turns !== steps.length) throw new Error(`It was not done:\n${stdout}`);
    },
  };
}

function bash(script, cwd, env, options) {
  return execa('bash', ['--norc', '-c', script], {
    cwd,
    env: scratchEnv(env),
    extendEnv: false,
    stdin: 'ignore',
    ...options,
  });
}
