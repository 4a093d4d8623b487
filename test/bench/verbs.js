// Each verb as a user calls it, in a usual project and in one ten times its size.
import { join } from 'node:path';
import { cliPath, donewhenIn, scratchEnv } from '../support/cli.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { generatedRepository, round, timeProgram } from './measure.js';

const SIZES = {
  usual: { files: 1000, loops: 3, runs: 5, turns: 4, lines: 100 },
  'ten times': { files: 10_000, loops: 30, runs: 50, turns: 40, lines: 100 },
};
const page = join(scratchFolder(), 'report.html');
const READING = [
  '--version',
  '--help',
  'list',
  'validate green',
  'validate',
  'history',
  'history --json',
  'logs',
  'diff',
  'report',
  'export goal green',
  'schedule list',
];
const WORKING = [
  `report --html ${page}`,
  'restore --turn 0',
  'export github green',
  'goal true exits 0',
  'doctor',
  'check green',
  'run green',
  'run green --worktree',
];

const rows = {};
for (const [size, shape] of Object.entries(SIZES)) {
  const { folder, env } = await project(shape);
  const time = (...args) => timeProgram([process.execPath, ...args], { cwd: folder, env });
  for (const verb of [...READING, ...WORKING]) {
    const ms = time(cliPath, ...verb.split(' '));
    const name = verb.replace(page, 'FILE');
    rows[name] = { ...rows[name], [`${size}, ms`]: round(ms) };
  }
}
console.log('Verbs (median). Those down to `schedule list` only read, and may take 200 ms');
console.table(rows);

// Claude Code starts it twice for each tool. With no runner to wait for, what remains is its own time.
const input = JSON.stringify({ hook_event_name: 'PreToolUse' });
const env = scratchEnv();
const hookMs = timeProgram([process.execPath, cliPath, '_hook', scratchFolder()], { input, env });
console.log(`The hook of an interactive run: ${round(hookMs)} ms`);

async function project({ files, loops, runs, turns, lines }) {
  const donewhen = donewhenIn(generatedRepository(files));
  const agent = { command: `seq ${lines} | sed 's/.*/const value& = &;/' > src/turn-$DONEWHEN_TURN.js; echo Tried.` };
  const loop = (done) => JSON.stringify({ agent, done, caps: { turns, stall: turns } });
  const others = Array.from({ length: loops - 2 }, (_, n) => [
    `.donewhen/loop-${n}.yaml`,
    loop(['npm test', 'npm run lint']),
  ]);
  writeFiles(donewhen.folder, {
    ...Object.fromEntries(others),
    '.donewhen/green.yaml': loop(['test -d src']),
    '.donewhen/red.yaml': loop(['test -d absent']),
  });
  for (let run = 1; run < runs; run++) await donewhen('run', 'green');
  await donewhen('run', 'red');
  return donewhen;
}
