import { chmodSync, existsSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MAX_FILE_BYTES } from '../../src/core/workspace/disk.ts';
import { donewhenIn, scratchEnv } from '../support/cli.js';
import { git, readText, scratchFolder, scratchRepository, writeFiles } from '../support/scratch.js';

const lines = (...words) => `${words.join('\n')}\n`;
/** An ignored `CMakeCache.txt` ties a project to its folder, so the run has to work in place. */
const UNCOPYABLE = { 'build/CMakeCache.txt': '' };

/**
 * A project whose maker is the shell script `maker`. What a person does in another program meanwhile is in that script
 * too, under `$MINE`, which is their folder. `local` are files that are written after the first commit.
 */
function project(maker, { files, local = {}, workspace = '.', env, ...loop } = {}) {
  const script = join(scratchFolder(), 'maker.sh');
  const settings = { agent: { command: `sh "${script}"` }, done: ['test -f done.txt'], caps: { turns: 2 }, ...loop };
  const root = scratchRepository({
    '.gitignore': lines('.env', '*.sqlite', 'build/'),
    'notes.md': 'Old notes.\n',
    [join(workspace, '.donewhen/job.yaml')]: JSON.stringify(settings),
    ...files,
  });
  writeFiles(root, local);
  writeFileSync(script, `MINE='${root}'; cat > "$0.prompt"\n${maker}\n`);
  const donewhen = donewhenIn(join(root, workspace), scratchEnv(env));
  const run = () => donewhen.json('run', 'job');
  const read = (...paths) => paths.map((path) => (existsSync(join(root, path)) ? readText(root, path) : null));
  return { root, donewhen, run, read, prompt: () => readFileSync(`${script}.prompt`, 'utf8') };
}

test('a restore keeps later work, each undo goes one step further back, and a version in the way is copied out', async () => {
  const maker = 'sed "1s/.*/turn $DONEWHEN_TURN/" a.txt > t && mv t a.txt; echo $DONEWHEN_TURN > b.txt';
  const { root, donewhen, run, read } = project(maker, { files: { 'a.txt': lines('start', 'two') } });
  await run();
  const later = { 'new.md': 'New.', 'notes.md': 'Edited.', 'a.txt': lines('turn 2', 'mine') };
  writeFiles(root, later);
  const restore = (...flags) => donewhen('restore', '--yes', ...flags);

  await restore('--turn', '1');
  expect(read('new.md', 'notes.md', 'a.txt', 'b.txt')).toEqual(['New.', 'Edited.', lines('turn 1', 'mine'), '1\n']);
  await restore('--turn', '0');
  expect(read('a.txt', 'b.txt')).toEqual([lines('start', 'mine'), null]);
  await restore('--undo');
  expect(read('a.txt', 'b.txt')).toEqual([lines('turn 1', 'mine'), '1\n']);

  writeFiles(root, { 'a.txt': 'Typed since.' });
  const [, folder] = /a\.txt from before the restore is in (.*)/.exec((await restore('--undo')).stdout);
  expect([readText(folder, 'a.txt'), ...read('a.txt', 'b.txt')]).toEqual([later['a.txt'], 'Typed since.', '2\n']);
  expect(await restore('--undo')).toMatchObject({ exitCode: 2 });
  expect((await restore('--turn', '0')).stdout).toMatch(/leave +a\.txt +later edits overlap/);
  expect(read('a.txt')).toEqual(['Typed since.']);
});

test('in a subfolder, a restore leaves what the person wrote elsewhere in the repository', async () => {
  const { root, donewhen, run, read } = project('touch done.txt; echo during > ../other/during', {
    workspace: 'pkg',
    files: { 'other/a': '' },
  });
  await run();
  writeFiles(root, { 'other/after': 'after' });
  await donewhen('restore', '--turn', '0', '--yes');
  expect(read('pkg/done.txt', 'other/during', 'other/after')).toEqual([null, 'during\n', 'after']);
});

const TEST = (call) => lines("const test = require('node:test');", `${call}('fails', () => { throw new Error(); });`);
const ADDED = "test('added', () => {});\n";

test('putting the originals back keeps a test that was added afterwards', async () => {
  const { root, donewhen, run, read } = project('cp skipped a.test.js', {
    files: {
      'a.test.js': TEST('test') + ADDED.replace('added', 'old'),
      skipped: TEST('test.skip') + ADDED.replace('added', 'old'),
    },
    done: ['node --test'],
    caps: { turns: 1 },
  });
  expect((await run()).ending.reason).toBe('test-change');
  writeFiles(root, { 'a.test.js': read('a.test.js') + ADDED });
  await donewhen('restore', '--originals', '--yes');
  expect(read('a.test.js')).toEqual([TEST('test') + ADDED.replace('added', 'old') + ADDED]);
});

test('a run of verify has nothing to restore', async () => {
  const { root, donewhen, read } = project('');
  writeFiles(root, { 'done.txt': 'mine' });
  await donewhen('verify', 'job');
  expect((await donewhen('restore', '--turn', '0', '--yes')).stderr).toContain('nothing to restore');
  expect(read('done.txt')).toEqual(['mine']);
});

const PLACES = [
  ['in a copy', {}],
  ['in place', UNCOPYABLE],
];

test.each(PLACES)(
  "%s, land: branch leaves the person's files as they were, and a note builds on the branch",
  async (_, local) => {
    const maker = `if [ -f done.txt ]; then echo Wrote more.txt | tee more.txt
  else echo Wrote done.txt and a.txt, deleted old.txt | tee done.txt; sed 1s/one/fixed/ a.txt > t; mv t a.txt; rm old.txt; fi`;
    const { root, run, donewhen, read } = project(maker, {
      files: { 'a.txt': lines('one', 'two', 'three'), 'old.txt': '' },
      local: { ...local, 'a.txt': lines('one', 'two', 'mine') },
      land: 'branch',
      checker: { command: 'echo PASS' },
    });
    const expectOnBranchAlone = ({ ending, stdout }, ...paths) => {
      expect(ending, stdout).toMatchObject({ outcome: 'done', turns: 1, landing: { result: 'branched' } });
      expect(git(root, 'diff', '--name-only', 'main', ending.landing.branch).split('\n')).toEqual(paths);
      expect(git(root, 'show', `${ending.landing.branch}:a.txt`)).toBe('fixed\ntwo\nthree');
      expect([git(root, 'status', '--short'), ...read('a.txt')]).toEqual([' M a.txt', lines('one', 'two', 'mine')]);
    };
    expectOnBranchAlone(await run(), 'a.txt', 'done.txt', 'old.txt');
    expectOnBranchAlone(await donewhen.json('continue', '--note', 'More'), 'a.txt', 'done.txt', 'more.txt', 'old.txt');
  },
);

test('in place, a checklist with land: branch leaves a clean working tree', async () => {
  const { root, run } = project('echo Wrote $DONEWHEN_TURN.txt | tee $DONEWHEN_TURN.txt', {
    files: { 'TASKS.md': lines(...[1, 2].map((name) => `- [ ] Write ${name} \`check: test -f ${name}.txt\``)) },
    local: UNCOPYABLE,
    done: [{ checklist: 'TASKS.md' }],
    land: 'branch',
  });
  const { branch } = (await run()).ending.landing;
  expect([git(root, 'status', '--short'), git(root, 'diff', '--name-only', 'main', branch)]).toEqual([
    '',
    '1.txt\n2.txt\nTASKS.md',
  ]);
});

test.each(PLACES)(
  '%s, parking an item keeps edits from another editor, and an added task is worked on',
  async (_, local) => {
    const task = (name) => `- [ ] Write ${name} \`check: test -f ${name}.txt\``;
    const maker = `if [ $DONEWHEN_TURN = 1 ]; then
    echo Wrote attempt.txt | tee attempt.txt
    echo Edited. > "$MINE/notes.md"; echo New. > "$MINE/new.md"; echo '${task('second')}' >> "$MINE/TASKS.md"
  else touch second.txt; fi`;
    const { run, read } = project(maker, {
      files: { 'TASKS.md': lines(task('first')) },
      local,
      done: [{ checklist: 'TASKS.md' }],
      caps: { retries: 1 },
    });
    expect((await run()).ending).toMatchObject({ reason: 'items-parked', turns: 2 });
    expect(read('notes.md', 'new.md', 'attempt.txt', 'second.txt')).toEqual(['Edited.\n', 'New.\n', null, '']);
    expect(read('TASKS.md')).toEqual([lines(task('first'), task('second').replace('[ ]', '[x]'))]);
  },
);

test.each(PLACES)('%s, a scratch file is left out of the commit', async (_, local) => {
  const { root, donewhen, run, read } = project('touch done.txt; echo 1 > "$MINE/scratch.js"', {
    local,
    land: 'commit',
  });
  expect((await run()).ending.landing.result).toBe('committed');
  expect([git(root, 'show', '--name-only', '--format='), git(root, 'status', '--short')]).toEqual([
    'done.txt',
    '?? scratch.js',
  ]);

  const { changes } = (await donewhen.json('restore', '--turn', '0', '--yes')).ending;
  const marked = changes.filter(({ inDoubt }) => inDoubt).map(({ path }) => path);
  expect([marked, ...read('done.txt', 'scratch.js')]).toEqual(
    local === UNCOPYABLE ? [['scratch.js'], null, null] : [[], null, '1\n'],
  );
});

test('in place, nothing is committed if the pass may rest on a change that is in doubt', async () => {
  const { root, run } = project('touch done.txt .lib.js.swp; echo 2 > lib.js; echo Edited lib.js', {
    files: { 'lib.js': '1' },
    local: UNCOPYABLE,
    land: 'commit',
  });
  const { ending } = await run();
  expect(ending.landing).toMatchObject({ result: 'kept', summary: expect.stringContaining('lib.js may be yours') });
  expect(ending.changes.files.map(({ path }) => path)).toEqual(['done.txt', 'lib.js']);
  expect(git(root, 'rev-list', '--count', 'HEAD')).toBe('1');
});

/** Gives `root` a remote, on which a teammate has committed `files`. */
function withTeammate(root, files) {
  const remote = join(scratchFolder(), 'remote');
  git(root, 'clone', '-q', root, remote);
  writeFiles(remote, files);
  git(remote, 'add', '-A');
  git(remote, 'commit', '-qm', 'From a teammate');
  git(root, 'remote', 'add', 'origin', remote);
}

const FAILING = { files: { 'a.test.js': TEST('test') }, done: ['node --test'], caps: { turns: 1 } };
const AS_SOMEONE = 'git -c user.name=A -c user.email=a@example.com';

test("pulled commits are not the maker's, and stay through a restore", async () => {
  const { root, donewhen, run, read } = project('touch done.txt; git pull -q origin main', FAILING);
  const pulled = {
    'a.test.js': TEST('test').replace('throw new Error();', "require('fs').statSync('done.txt');"),
    'team.md': 'Theirs.',
  };
  withTeammate(root, pulled);
  expect((await run()).ending).toMatchObject({ outcome: 'done' });

  await donewhen('restore', '--turn', '0', '--yes');
  expect(read('done.txt', 'a.test.js', 'team.md')).toEqual([null, ...Object.values(pulled)]);
});

test("a maker's own commit is still its own once it has been pushed", async () => {
  const maker = `echo "require('node:test')('fails', () => {});" > a.test.js; ${AS_SOMEONE} commit -qam Weaken; git push -q origin HEAD:side`;
  const { root, run } = project(maker, FAILING);
  withTeammate(root, { 'team.md': '' });
  expect((await run()).ending.reason).toBe('test-change');
  expect(git(root, 'rev-parse', 'origin/side')).toBe(git(root, 'rev-parse', 'HEAD'));
});

const LOCAL = { '.env': 'GREETING=only-in-the-env-file\n', 'dev.sqlite': 'rows of the database' };

async function everythingShown({ donewhen, prompt }) {
  const page = join(scratchFolder(), 'report.html');
  await donewhen('report', '--html', page);
  return [prompt(), readFileSync(page, 'utf8'), (await donewhen('report')).stdout, (await donewhen('diff')).stdout];
}

test('what `git clean -fdx` deletes is reported, comes back if it was kept, and is shown nowhere', async () => {
  const it = project('git clean -qfdx', { local: { ...LOCAL, 'huge.bin': '' } });
  truncateSync(join(it.root, 'huge.bin'), MAX_FILE_BYTES + 1);
  chmodSync(join(it.root, '.env'), 0o600);
  await it.run();
  const shown = await everythingShown(it);
  expect(shown[2].replaceAll('\\', '')).toMatch(
    /were deleted.*\.env, dev\.sqlite.*no restore brings it back: huge\.bin/s,
  );
  expect(shown.join()).not.toMatch(/only-in-the-env-file|rows of the database/);
  await it.donewhen('restore', '--turn', '0', '--yes');
  expect(it.read('.env', 'dev.sqlite')).toEqual(Object.values(LOCAL));
  expect(statSync(join(it.root, '.env')).mode & 0o777).toBe(0o600);
});

test('an ignored file that a copy gave back changed is reported, and restored', async () => {
  const { donewhen, run, read } = project('touch done.txt; echo emptied > dev.sqlite', {
    local: LOCAL,
    land: 'commit',
  });
  await run();
  expect((await donewhen('report')).stdout.replaceAll('\\', '')).toMatch(/were changed.*: dev\.sqlite/);
  await donewhen('restore', '--turn', '0', '--yes');
  expect(read('.env', 'dev.sqlite', 'done.txt')).toEqual([...Object.values(LOCAL), null]);
});

test('a secret from .env is masked in the prompt and in both exports, also once the file is gone', async () => {
  const it = project('cp .env leaked.txt; rm .env', {
    local: { '.env': '\uFEFFDATABASE_URL="postgres://app:made-up-9x7Qz@localhost/app"\r\n' },
    done: ['cat .env; false'],
    caps: { turns: 1 },
  });
  await it.run();
  const [prompt, page, markdown] = await everythingShown(it);
  for (const text of [prompt, page, markdown]) {
    expect(text).toContain('app:[masked DATABASE_URL]@localhost');
    expect(text).not.toContain('9x7Qz');
  }
});

test('masking leaves words that are in the project or the goal', async () => {
  const secrets = ['postgres', 'inventory', 'warehouse', 'checkout', 'nowhere-else'];
  const { run, prompt } = project('', {
    files: {
      'src/postgres.js': '',
      'src/inventory.js': '',
      'src/a.js': 'const warehouse = 1;',
      '.donewhen/other.yaml': 'env: { D_SECRET: nowhere-else }',
    },
    local: { '.env': lines('A_SECRET=inventory', 'B_SECRET=warehouse', 'C_SECRET=checkout', 'D_SECRET=nowhere-else') },
    env: { DATABASE_URL: 'postgres://postgres:postgres@localhost/app' },
    goal: 'Fix src/postgres.js and the checkout.',
    done: ['echo postgres $(cut -d= -f2 .env) $DATABASE_URL; false'],
    caps: { turns: 1 },
  });
  await run();
  expect(prompt()).toContain('Fix src/postgres.js and the checkout.');
  expect(prompt()).toContain(
    `${secrets.slice(0, -1).join(' ')} [masked D_SECRET] postgres://postgres:[masked DATABASE_URL]@`,
  );
});
