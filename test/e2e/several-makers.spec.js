import { expect } from '@playwright/test';
import { writeFiles } from '../support/scratch.js';
import { FIX, loopFile, PROJECT, spends, turnGate } from './support/projects.js';
import { openReport } from './support/report.js';
import { test } from './support/test.js';

const TASKS = ['Sign in', 'Sign out'].map((title) => `- [ ] ${title} \`check: test -e ${title.slice(5)}.js\`\n`);

test('with several makers, every surface says who works, what each cost and who won', async ({ open }) => {
  const gate = turnGate();
  const makers = (...names) => names.map((name) => ({ command: `sh ${name}.sh` }));
  const editor = await open({
    ...PROJECT,
    'TASKS.md': TASKS.join(''),
    'idle.sh': `${spends(0.1)}; echo 'All done.'`,
    'second.sh': `${spends(0.5)}; echo 'Reading sum.js'; ${gate.waitFor('second')}; ${FIX}`,
    'slow.sh': `${spends(0.3)}; echo 'Taking notes'; echo half > notes.txt; ${gate.waitFor('never')}`,
    'quick.sh': `${spends(0.2)}; echo 'Reading sum.js'; ${gate.waitFor('quick')}; ${FIX}`,
    'item.sh': `item=$(grep -A2 '^# This turn' | sed -n 's/^Sign \\([a-z]*\\).*/\\1/p'); ${spends(0.25)}
      ${gate.waitFor('$item')}; touch $item.js`,
    ...loopFile('relay', '', { agent: makers('idle', 'second') }),
    ...loopFile('race', '', { agent: makers('slow', 'quick'), parallel: 2 }),
    ...loopFile('plan', 'sh item.sh', { done: [{ checklist: 'TASKS.md' }], parallel: 2 }),
  });
  await editor.showSideBar();
  await editor.page.getByRole('button', { name: 'Loops Section' }).click();

  await test.step('one takes over from another', async () => {
    const running = editor.donewhen('run', 'relay');
    await expect(editor.status).toHaveText('Turn 3/4 · $0.70/$5 · Stall 0/3');
    await expect(editor.row('sh idle.sh')).toContainText('$0.20 · Handed over: it made no progress');
    await expect(editor.row('sh second.sh')).toContainText('$0.50 · Working');
    const report = await openReport(editor, 'Running');
    await editor.screenshot('takeover-live');
    gate.release('second');
    await running;
    await expect(report.region('Makers')).toContainText(/sh second\.sh.*Finished the work/);
    await editor.screenshot('takeover-done');
  });

  await test.step('a race', async () => {
    writeFiles(editor.folder, PROJECT);
    const running = editor.donewhen('run', 'race');
    await expect(editor.status).toHaveText('Turn 1/4 · $0.50/$5 · 2 of 2 makers working');
    await expect(editor.row('Attempt 1, sh slow.sh')).toContainText('$0.30 · Working');
    const report = await openReport(editor, 'Running');
    await expect(report.page.getByRole('log')).toContainText('attempt 1Taking notes');
    await editor.screenshot('race-live');
    gate.release('quick');
    await running;
    await expect(report.page.getByRole('status')).toContainText('Attempt 2 (sh quick.sh) won');
    await expect(editor.row('Attempt 2, sh quick.sh')).toContainText('$0.20 · Won');
    await expect(editor.row('Attempt 1, sh slow.sh')).toContainText('Lost');
    await editor.screenshot('race-done');
    await report.page.getByRole('button', { name: /Attempt 1, sh slow/ }).press('Enter');
    await expect(report.region('Makers').getByRole('insertion')).toHaveText('half');
    await editor.screenshot('race-makers');
  });

  await test.step('checklist items side by side', async () => {
    const running = editor.donewhen('run', 'plan');
    await expect(editor.status).toHaveText('Items 0/2 · Turn 2/6 · $0.50/$5 · 2 of 2 makers working');
    await expect(editor.row('Working: Sign out')).toContainText('$0.25');
    const report = await openReport(editor, 'Running');
    gate.release('in');
    await expect(editor.status).toContainText(/Items 1\/2.*1 of 2 makers working/);
    await editor.screenshot('items-live');
    gate.release('out');
    await running;
    await expect(report.title).toHaveText('Done');
    for (const title of ['Sign in', 'Sign out'])
      await expect(report.region('Makers')).toContainText(`Accepted: ${title}`);
    await editor.row('Accepted: Sign in').click();
    await expect(editor.row(/^Turn \d.*Sign in/)).toContainText('$0.25 · accepted');
    await editor.screenshot('items-done');
  });
});
