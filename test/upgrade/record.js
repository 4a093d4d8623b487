// Writes the fixture: `node test/upgrade/record.js PATH`, where PATH is dist/cli.js of release 1.0.0.
import { rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execaSync } from 'execa';
import { BROKEN, FIXED, SKIPPED, SUITE } from '../core/engine/project.js';
import { scratchEnv } from '../support/cli.js';
import { git, scratchFolder, writeFiles } from '../support/scratch.js';
import { FIXTURE, MAKER, PROJECTS, saveFolder } from './saved-state.js';

const cli = resolve(process.argv[2]);
const place = scratchFolder();
const loop = { agent: { command: MAKER }, done: ['node --test'] };
const writes = (path, text) => `cat > ${path} <<'END'\n${text}END\n`;

function release(project, args, maker = 'true') {
  const env = scratchEnv({ DONEWHEN_HOME: join(place, 'state'), MAKER: maker });
  const options = { cwd: join(place, project), env, extendEnv: false, reject: false, stdin: 'ignore' };
  const { exitCode, stdout, stderr } = execaSync(process.execPath, [cli, ...args], options);
  if (![0, 1, 3].includes(exitCode)) throw new Error(`${args.join(' ')}: ${stdout}${stderr}`);
  return stdout;
}

for (const name of PROJECTS) {
  const folder = join(place, name);
  writeFiles(folder, {
    'sum.js': BROKEN,
    'sum.test.js': SUITE,
    '.donewhen/fix.yaml': JSON.stringify(loop),
    '.donewhen/nightly.yaml': JSON.stringify({ ...loop, schedule: { cron: '0 3 * * *', dailyCost: 10 } }),
  });
  git(folder, 'init', '-q', '-b', 'main', '--template=');
  git(folder, 'add', '-A');
  git(folder, 'commit', '-q', '-m', 'Start');
}

const twoTurns = `echo '{"costUsd":0.25}'
if [ $DONEWHEN_TURN = 1 ]; then echo 'Look at the sign.' > NOTES.md; else ${writes('sum.js', FIXED)}fi
echo "Turn $DONEWHEN_TURN is over."`;
release('restored', ['run', 'fix'], twoTurns);
release('restored', ['restore', '--turn', '0', '--yes']);
release('restored', ['schedule', 'enable', 'nightly']);
release('refused', ['run', 'fix', '--max-turns', '1'], writes('sum.test.js', SKIPPED));
release('stopped', ['run', 'fix', '--max-turns', '1', '--worktree'], writes('NOTES.md', 'Look at the sign.\n'));

const printedIn = (name) => ({
  history: JSON.parse(release(name, ['history', '--json'])),
  events: release(name, ['logs', '--json']).split('\n').map(JSON.parse),
  diff: release(name, ['diff']),
  diffOfTurn1: release(name, ['diff', '--turn', '1']),
});
const printed = Object.fromEntries(PROJECTS.map((name) => [name, printedIn(name)]));

// This is the release's compiled code, which is no record of anything.
rmSync(join(place, 'state/code'), { recursive: true, force: true });
writeFileSync(FIXTURE, saveFolder(place, printed));
