import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from '@playwright/test';
import { donewhenIn } from '../support/cli.js';
import { checkWith, recordRun } from '../support/recorded-run.js';
import { scratchFolder, scratchRepository } from '../support/scratch.js';
import { test as base } from './support/test.js';

/** The page as `donewhen report --html` makes it, opened from a file. It may load nothing and log nothing. */
const test = base.extend({
  exported: async ({ server }, use) => {
    process.env.DONEWHEN_HOME = server.env.DONEWHEN_HOME;
    const page = await server.context.newPage();
    const noise = [];
    page.on('console', (message) => noise.push(message.text()));
    page.on('pageerror', (error) => noise.push(error.message));
    page.on('request', (request) => request.isNavigationRequest() || noise.push(request.url()));
    await use(async ({ root, runId }) => {
      const file = join(scratchFolder(), 'report.html');
      const { exitCode, stderr } = await donewhenIn(root, server.env)('report', runId, '--html', file);
      expect(exitCode, stderr).toBe(0);
      await page.goto(pathToFileURL(file).href);
      return page;
    });
    await page.close();
    expect(noise).toEqual([]);
  },
});

const region = (page, name) => page.getByRole('region', { name, exact: true });
const numbered = (count, word) => Array.from({ length: count }, (_, line) => `const ${word}${line} = 1;\n`).join('');

test('a stopped run tells its whole story, with nothing to press', async ({ exported }) => {
  const items = [
    { id: '1', title: 'Sum quantities', status: 'accepted' },
    { id: '2', title: 'Apply coupons', status: 'parked', detail: 'Three turns left the same failure.' },
  ];
  const root = scratchRepository({ 'old.txt': numbered(5, 'a'), 'cart.js': 'const total = 1;\n' });
  const run = await recordRun(root, { items, before: { 'left.js': 'const left = 1;\n' } });
  run.append({ type: 'notice', text: 'The suite is slow.' });
  run.append({ type: 'file.saved', path: 'cart.js' });
  await run.turn({
    files: { 'cart.js': 'const total = 2;\n', 'old.txt': null, 'new.txt': numbered(5, 'a'), 'a.png': Buffer.of(0, 1) },
    check: checkWith(2),
    costUsd: null,
    message: 'All tests pass.',
    activity: [{ kind: 'tool', name: 'Edit', text: 'cart.js' }],
  });
  run.append({ type: 'note', text: 'Prices are in cents.' });
  await run.end('stopped', 'turn-cap', { landing: { result: 'kept', summary: 'Kept on a branch.' } });
  const page = await exported(run);

  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Stopped: turn cap');
  await expect(region(page, 'Caps')).toContainText(/Unknown of \$5.*1 of 4Ended the run/);
  await expect(region(page, 'Notices')).toContainText(/Kept on a branch.*The suite is slow/);
  await expect(region(page, 'What still fails')).toContainText('cart total, case 2 test/cart.test.js:3');
  await expect(region(page, 'What changed')).toContainText(/binary.*old\.txt → new\.txt.*cart\.jsyours.*left\.js/);
  await expect(region(page, 'Checklist')).toContainText(/1 of 2 accepted.*Three turns left/);
  await expect(region(page, 'Failures by turn').getByRole('img')).toHaveAccessibleName('Start: 3, Turn 1: 2');
  await expect(region(page, 'Spend by turn')).toContainText('Unknown');
  await expect(region(page, 'What was tried')).toContainText(/All tests pass.*2 of 12 tests fail.*Prices are in cents/);
  await expect(region(page, 'Inherited').getByRole('insertion')).toHaveText('const left = 1;');
  await expect(region(page, 'Diff of the whole run').locator('del .hljs-keyword')).toHaveText('const');
  await expect(page.getByRole('button', { name: /Continue|Restore|Export|Open/ })).toHaveCount(0);

  const records = {
    Diff: 'A binary file.',
    'Tool Calls': 'Edit cart.js',
    Prompt: 'of turn 1',
    'Full Log': 'of check 1',
  };
  await page.getByRole('button', { name: /Turn 1/ }).focus();
  for (const [name, text] of Object.entries(records)) {
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await expect(region(page, name)).toContainText(text);
  }

  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  expect(await background()).toBe('rgb(31, 31, 31)');
  await page.emulateMedia({ colorScheme: 'light' });
  expect(await background()).toBe('rgb(255, 255, 255)');
});

test("a coverage run charts its figure, and draws the maker's Markdown", async ({ exported }) => {
  const name = 'coverage: npm test';
  const covering = (measured) => checkWith(Number(measured < 90), { name, kind: 'coverage', measured });
  const conditions = [{ name, kind: 'coverage' }];
  const run = await recordRun(scratchRepository(), { conditions, firstCheck: covering(87.7) });
  await run.turn({ check: covering(91.8), message: 'Covered `sum()`.' });
  await run.end('done', 'passed');
  const page = await exported(run);

  await expect(region(page, name).getByRole('img')).toHaveAccessibleName('Start: 87.7%, Turn 1: 91.8%');
  await expect(region(page, 'Failures by turn')).toHaveCount(0);
  await expect(page.getByRole('blockquote').getByRole('code')).toHaveText('sum()');
});

test('a turn that breaks the build is not drawn as the best one', async ({ exported }) => {
  const ran = (failed, passed) => checkWith(failed, { tests: { failed, passed, skipped: 0 } });
  const run = await recordRun(scratchRepository(), { firstCheck: ran(3, 9) });
  await run.turn({ check: ran(1, 0), progress: 'none' });
  await run.turn({ check: ran(2, 10) });
  await run.end('stopped', 'cancelled');
  const chart = region(await exported(run), 'Failures by turn').getByRole('img');
  await expect(chart).toHaveAccessibleName('Start: 3, Turn 1: fewer tests ran, Turn 2: 2');
});

test('markup, links and escapes stay text, and long words fit a narrow column', async ({ exported }) => {
  const markup = `<img src=x onerror=alert(1)>[a](command:b)<a href=c>${'w'.repeat(120)}`;
  const words = `</script>\u001b[31m${markup}`;
  const run = await recordRun(scratchRepository(), { loop: words, goal: words });
  await run.turn({
    files: { [`${markup}\u001b.html`]: `${words}\n` },
    check: checkWith(1, { name: words, failures: [{ name: words, message: words, file: markup }], output: words }),
    message: words,
    activity: [{ kind: 'text', text: words }],
  });
  await run.end('blocked', 'question', { detail: words });
  const page = await exported(run);
  await page.setViewportSize({ width: 320, height: 600 });

  await expect(page.getByRole('status')).toContainText(`The maker asks: </script>${markup}`);
  await expect(region(page, 'What changed')).toContainText(`${markup}␛.html`);
  for (const name of ['Tool Calls', 'Full Log', 'Diff']) {
    await page.getByRole('button', { name, exact: true }).click();
    await expect(region(page, name)).toContainText(markup);
    await expect(page.locator('main :is(img, a, script)')).toHaveCount(0);
    expect(await page.locator('main').textContent()).not.toContain('\u001b');
    expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(0);
  }
});

test('a long diff is drawn only near the viewport, and a huge file hides no other', async ({ exported }) => {
  const run = await recordRun(scratchRepository());
  await run.turn({
    files: { 'a.js': numbered(20_000, 'a'), 'huge.js': 'x'.repeat(3_000_000), 'z.js': 'const z = 1;\n' },
  });
  await run.end('stopped', 'cancelled');
  const page = await exported(run);
  const diff = region(page, 'Diff of the whole run');

  await diff.getByRole('button', { name: /huge\.js/ }).scrollIntoViewIfNeeded();
  await expect(diff.getByText('const a19999 = 1;')).toBeVisible();
  await expect(diff.getByText('const a0 = 1;')).toHaveCount(0);
  expect(await diff.getByRole('insertion').count()).toBeLessThan(500);
  await diff.getByRole('button', { name: /z\.js/ }).click();
  await expect(diff.getByText('const z = 1;')).toBeVisible();
});
