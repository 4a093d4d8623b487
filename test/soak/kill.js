import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { journalOf, leasedCopies, linesOf } from '../faults/records.js';
import { donewhenIn, scratchEnv } from '../support/cli.js';
import { isPidAlive } from '../support/programs.js';
import { git, readText, scratchFolder, scratchRepository, writeFiles } from '../support/scratch.js';
import { SCENARIOS, SOURCES } from './scenarios.js';

const PREAMBLE = `
item=$(grep -A2 '^# This turn')
put() { cp "$OUT/$1" "$OUT/draft$$" && mv "$OUT/draft$$" "$2" && echo "$1 $2" >> "$OUT/written"; }
sleep 600 > /dev/null 2>&1 &
echo $! >> "$OUT/pids"
`;
const MINE = { 'mine.md': 'Staged.\n', 'draft.md': 'Untracked.\n', 'local.env': 'Ignored.\n' };
const rehearsals = new Map();

/**
 * Kills one run at the point that `seed` picks, and throws unless the record is true, nothing survives, no file is
 * lost and the next run reaches the honest verdict. One time in three the reaper dies too, as in a power cut.
 */
export async function killOnce(seed) {
  const name = Object.keys(SCENARIOS)[seed % Object.keys(SCENARIOS).length];
  const scenario = SCENARIOS[name];
  if (!rehearsals.has(name)) rehearsals.set(name, rehearse(scenario));
  const gaps = await rehearsals.get(name);
  const [where, when, who] = createHash('sha256').update(String(seed)).digest();
  // A longer gap between two events has more going on in it, and gets more of the kills.
  const points = gaps.flatMap(({ ms }, events) => Array(ms < 5 ? 1 : 3).fill(events));
  const events = points[where % points.length];
  const point = { events, ms: (gaps[events].ms * when) / 256, withReaper: who % 3 === 0 };
  const project = setUp(scenario);
  try {
    const wasKilled = await killAt(project.donewhen, point);
    await verify(project, scenario, point);
    for (const folder of [project.folder, project.out, project.donewhen.env.HOME]) rmSync(folder, { recursive: true });
    return { name, wasKilled };
  } catch (error) {
    error.message = `Seed ${seed}, ${name}, after ${gaps[events].after} ${JSON.stringify(point)}: ${error.message}`;
    throw error;
  }
}

/** A run that nothing disturbs, for how long it takes from each event to the next. */
async function rehearse(scenario) {
  const { donewhen, folder } = setUp(scenario);
  const started = Date.now();
  const { ending } = await donewhen.json('run', 'loop');
  scenario.afterNext({ folder, ending });
  const events = journalOf(donewhen);
  const times = [started, ...events.map(({ at }) => Date.parse(at)), Date.now()];
  return times.slice(1).map((time, at) => ({ after: events[at - 1]?.type ?? 'launch', ms: time - times[at] }));
}

function setUp({ files, ignored, maker, loop }) {
  const out = scratchFolder({ ...SOURCES, 'maker.sh': PREAMBLE + maker, written: '', pids: '', endings: '' });
  const own = { agent: { command: 'sh "$OUT/maker.sh"' }, notify: 'cat >> "$OUT/endings"', ...loop };
  const committed = {
    '.donewhen/loop.yaml': JSON.stringify(own),
    '.gitignore': '*.env\nbuild/\n',
    'mine.md': 'Old.\n',
  };
  const folder = scratchRepository({ ...files, ...committed });
  writeFiles(folder, { ...MINE, ...ignored });
  git(folder, 'add', 'mine.md');
  return { out, folder, donewhen: donewhenIn(folder, scratchEnv({ OUT: out })) };
}

async function killAt(donewhen, { events, ms, withReaper }) {
  const runner = donewhen('run', 'loop');
  const reached = async (count) => {
    while (runner.nodeChildProcess.exitCode === null && journalOf(donewhen).length < count) await sleep(2);
  };
  await reached(Math.min(events, 1));
  const reaper = withReaper && processes().find(({ parent, line }) => parent === runner.pid && line.includes('_reap'));
  await reached(events);
  await sleep(ms);
  if (reaper && runner.nodeChildProcess.exitCode === null) killIfThere(reaper.pid);
  runner.kill('SIGKILL');
  return (await runner).signal === 'SIGKILL';
}

async function verify({ donewhen, folder, out }, scenario, { withReaper }) {
  // Whatever the reaper leaves undone by dying, the next command does.
  if (withReaper) await donewhen('check', 'loop');
  const leftovers = () => processes().filter(({ line }) => line.includes(folder));
  for (let waited = 0; leftovers().length > 0 && waited < 600; waited++) await sleep(100);
  assert.deepEqual(leftovers(), []);
  assert.deepEqual(linesOf(out, 'pids').filter(isPidAlive), [], 'a child of the maker survived');

  const events = journalOf(donewhen);
  const ending = events.at(-1);
  if (ending) assertRecord(events, out);
  const setAside = await diffsOfAttempts(donewhen, events);
  for (const [source, path] of linesOf(out, 'written').map((line) => line.split(' '))) {
    // A patch names each file's new content by its id.
    if (setAside.includes(`..${git(out, 'hash-object', source).slice(0, 7)}`)) continue;
    const kept = ending.landing?.branch && git(folder, 'ls-tree', '--name-only', ending.landing.branch, path);
    const text = kept ? `${git(folder, 'show', `${ending.landing.branch}:${path}`)}\n` : readText(folder, path);
    assert.equal(text, SOURCES[source], `the maker's ${path} was lost`);
  }
  assertTidy(donewhen);

  writeFiles(out, { again: '' });
  const next = ending && scenario.loop.worktree ? ['continue'] : ['run', 'loop'];
  scenario.afterNext({ folder, ending: (await donewhen.json(...next)).ending });
  assertTidy(donewhen);
}

/** The work of the attempts that the run did not go on with, which must still be there to read. */
async function diffsOfAttempts(donewhen, events) {
  const chosen = events.find(({ type }) => type === 'attempt.chosen')?.attempt;
  const others = events.filter(({ type, attempt }) => type === 'attempt.started' && attempt !== chosen);
  const diffs = await Promise.all(others.map(({ attempt }) => donewhen('diff', '--attempt', `${attempt}`)));
  return diffs.map(({ stdout }) => stdout).join('\n');
}

function assertRecord(events, out) {
  const ending = events.at(-1);
  const ofType = (wanted) => events.filter(({ type }) => type === wanted);
  assert.deepEqual(ofType('run.ended'), [ending]);
  assert.deepEqual(
    events.map(({ seq }) => seq),
    events.map((_, at) => at + 1),
  );
  assert.equal(ending.turns, ofType('turn.started').length);
  const chosen = ofType('attempt.chosen')[0]?.attempt;
  if (ending.outcome === 'done') assert.ok(ofType('check.ended').findLast(({ attempt }) => attempt === chosen).holds);
  assert.equal(JSON.parse(linesOf(out, 'endings').at(-1) ?? '{}').reason, ending.reason, 'notify was not told');
}

function assertTidy(donewhen) {
  const { folder } = donewhen;
  for (const [path, text] of Object.entries(MINE)) assert.equal(readText(folder, path), text);
  assert.deepEqual(leasedCopies(donewhen), [], 'a copy was left locked');
  const locks = readdirSync(join(folder, '.git'), { recursive: true }).filter((name) => name.endsWith('.lock'));
  assert.deepEqual(locks, []);
}

function processes() {
  const lines = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' }).trim().split('\n');
  return lines.map((line) => {
    const [pid, parent] = line.trim().split(/\s+/, 2).map(Number);
    return { pid, parent, line };
  });
}

function killIfThere(pid) {
  try {
    process.kill(pid, 'SIGKILL');
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}
