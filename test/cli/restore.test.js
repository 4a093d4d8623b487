import { expect, test } from 'vitest';
import { git, readText, writeFiles } from '../support/scratch.js';
import { BROKEN, FIX, FIXED, projectWith } from './project.js';

test('restore previews, writes with --yes, leaves ignored files alone, and can be undone', async () => {
  const maker = `if (turn === 1) fs.writeFileSync('new.txt', 'new'); else { ${FIX} }`;
  const donewhen = projectWith(maker, { files: { '.gitignore': '.env\n' } });
  const { folder } = donewhen;
  await donewhen('run', 'fix');
  writeFiles(folder, { '.env': 'mine' });

  const preview = await donewhen('restore', '--turn', '0');
  expect(preview.stdout).toMatch(
    /delete +new\.txt +the change may be yours\n +overwrite +sum\.js\n\n.*Add --yes.*\n.*does not take back commits/,
  );
  expect((await donewhen.json('restore', '--turn', '1')).events).toMatchObject([
    { applied: false, changes: [{ path: 'sum.js', action: 'overwrite' }] },
  ]);
  expect(readText(folder, 'sum.js')).toBe(FIXED);

  const { exitCode, stdout } = await donewhen('restore', '--turn', '0', '--yes');
  expect(exitCode).toBe(0);
  expect([readText(folder, 'sum.js'), readText(folder, '.env'), git(folder, 'status', '--short')]).toEqual([
    BROKEN,
    'mine',
    '',
  ]);

  // With no run named, an undo is of the latest restore, whatever has run since.
  const undo = (await donewhen.json('restore', '--undo')).ending;
  await donewhen('run', '--until', 'true');
  expect((await donewhen.json('restore', '--undo')).ending).toEqual(undo);
  await donewhen(.../donewhen (restore .*)/.exec(stdout)[1].split(' '));
  expect([readText(folder, 'sum.js'), readText(folder, 'new.txt')]).toEqual([FIXED, 'new']);

  for (const flags of [[], ['--turn', '3'], ['--turn', '1', '--undo'], ['--originals']]) {
    expect(await donewhen('restore', '--yes', ...flags)).toMatchObject({ exitCode: 2, stdout: '' });
  }
});
