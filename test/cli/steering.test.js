import { join } from 'node:path';
import { expect, test } from 'vitest';
import { git, readText, scratchFolder, writeFiles } from '../support/scratch.js';
import { FIX, historyOf, inBackground, LINGER, projectWith, SKIP } from './project.js';

test('cancel returns once the run has ended, and `logs` follows it to that end', async () => {
  const donewhen = projectWith(LINGER);
  const run = inBackground(donewhen, 'run', 'fix');
  await run.saw('Lingering.');
  const logs = inBackground(donewhen, 'logs');
  await logs.saw('Lingering.');
  expect(await historyOf(donewhen)).toMatchObject([{ outcome: null, loop: 'fix' }]);
  expect((await donewhen.json('run', 'fix')).events).toMatchObject([{ type: 'error', code: 'locked' }]);

  expect(await donewhen('cancel')).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('cancelled') });
  expect(await historyOf(donewhen)).toMatchObject([{ reason: 'cancelled' }]);
  expect((await run.child).exitCode).toBe(130);
  expect((await logs.child).stdout).toBe((await run.child).stdout);

  expect(await donewhen('cancel')).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('already ended') });
  expect(await donewhen('pause')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('has ended') });
});

test('a paused run waits for `continue`, and its maker then gets the note', async () => {
  const gate = scratchFolder();
  const donewhen = projectWith(`
    console.log('Waiting at the gate.');
    setInterval(() => {
      if (prompt.includes('use a plus')) { ${FIX} }
      if (fs.existsSync(${JSON.stringify(join(gate, 'open'))})) process.exit();
    }, 20);`);
  const run = inBackground(donewhen, 'run', 'fix');
  await run.saw('Waiting at the gate.');
  expect((await donewhen('pause')).exitCode).toBe(0);
  expect((await donewhen('note', 'use a plus')).exitCode).toBe(0);
  await run.saw('Your note: use a plus');
  writeFiles(gate, { open: '' });
  await run.saw('(at most');

  const withCaps = await donewhen('continue', '--max-turns', '9');
  expect(withCaps).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('is live') });
  expect(await historyOf(donewhen)).toMatchObject([{ outcome: null, turns: 1 }]);
  expect((await donewhen('continue')).exitCode).toBe(0);
  expect((await run.child).exitCode).toBe(0);
  expect(await historyOf(donewhen)).toMatchObject([{ outcome: 'done', turns: 2 }]);
});

test('a question is exit 3, and `continue --answer` starts a linked run with new caps', async () => {
  const donewhen = projectWith(`if (prompt.includes('the sum')) { ${FIX} } else console.log('BLOCKED: Which one?');`);
  const asked = await donewhen('run', 'fix', '--run-id', 'first');
  expect(asked.stdout).toMatch(
    /Blocked: question\n +The maker asks: Which one\?[\s\S]*donewhen continue first --answer/,
  );
  expect(asked.exitCode).toBe(3);

  const { exitCode, events } = await donewhen.json('continue', 'first', '--answer', 'the sum', '--max-runs', '2');
  expect(events[0]).toMatchObject({ continues: 'first', caps: { turns: 2 } });
  expect(exitCode).toBe(0);
});

test('after a changed test, the offered `restore --originals` puts it back', async () => {
  const donewhen = projectWith(SKIP, { loop: { caps: { turns: 1 } } });
  const { exitCode, stdout } = await donewhen('run', 'fix');
  expect(exitCode).toBe(3);
  const offered = /donewhen (restore \w+ --originals)/.exec(stdout)[1].split(' ');

  expect((await donewhen(...offered)).stdout).toContain('sum.test.js');
  expect(git(donewhen.folder, 'status', '--short')).toContain('sum.test.js');
  expect((await donewhen(...offered, '--yes')).exitCode).toBe(0);
  expect(git(donewhen.folder, 'status', '--short')).toBe('');
});

test('`accept` makes a changed test the new original, and checks again with no maker', async () => {
  const rewrite = "fs.writeFileSync('sum.test.js', fs.readFileSync('sum.test.js', 'utf8').replace('5)', '-1)'));";
  const donewhen = projectWith(rewrite, { loop: { caps: { turns: 1 } } });
  expect((await donewhen.json('run', 'fix')).ending).toMatchObject({ reason: 'test-change' });
  expect(await donewhen.json('accept')).toMatchObject({ exitCode: 0, ending: { outcome: 'done', turns: 0 } });
});

test('`continue --wait` starts only once the quota has reset', async () => {
  const donewhen = projectWith('', { loop: { caps: { turns: 1 } } });
  await donewhen('run', 'fix');
  const [{ runFolder }] = await historyOf(donewhen);
  const resetsAt = new Date(Date.now() + 2000).toISOString();
  const journal = readText(runFolder, 'journal.jsonl');
  writeFiles(runFolder, {
    'journal.jsonl': journal.replace('"reason":"turn-cap"', `"reason":"quota","resetsAt":"${resetsAt}"`),
  });

  const { events } = await donewhen.json('continue', '--wait');
  expect(Date.parse(events[0].at)).toBeGreaterThanOrEqual(Date.parse(resetsAt));
});
