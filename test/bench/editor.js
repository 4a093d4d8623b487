// The editor's costs, measured in VS Code itself on the packaged extension, with 5,000 runs in the history.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Editor } from '../e2e/support/editor.js';
import { packageExtension } from '../e2e/support/global-setup.js';
import { loopFile, PROJECT, spends } from '../e2e/support/projects.js';
import { startServer } from '../e2e/support/server.js';
import { donewhenIn } from '../support/cli.js';
import { readText, scratchRepository, writeFiles } from '../support/scratch.js';
import { projectRoot } from '../support/tools.js';

const RUNS = 5000;
const WINDOWS = 7;
const SETTLE_MS = 6000;
const CHARGES = Array.from({ length: 20 }, (_, index) => `0.${11 + index}`);

packageExtension();
const server = await startServer();
try {
  const charging = CHARGES.map((usd) => `sleep 0.33; ${spends(usd)}`).join('; ');
  const caps = { turns: 1 };
  const folder = scratchRepository({
    ...PROJECT,
    ...loopFile('idle', 'true', { caps }),
    ...loopFile('spend', charging, { caps }),
  });
  const runs = await fillHistory(folder);

  const [activation, history] = [[], []];
  let statusBar;
  for (let window = 1; window <= WINDOWS; window++) {
    const editor = await Editor.open(server, folder);
    await editor.status.waitFor();
    // Until the window has finished starting, its two cores are busy with that.
    await editor.page.waitForTimeout(SETTLE_MS);
    history.push(await historyMs(editor));
    await editor.page.locator('.activitybar a.action-label[aria-label^="Explorer"]').click();
    activation.push(await activationMs(editor));
    if (window === WINDOWS) statusBar = await statusDelaysMs(editor, runs);
    await editor.close();
  }
  const vsix = [statSync(join(projectRoot, 'donewhen.vsix')).size / 1000];
  console.log(`The first activation took ${activation[0]} ms`);
  console.table({
    'Activation, ms': summary(activation, 200),
    [`History opens with ${RUNS} runs, ms`]: summary(history, 100),
    'Status bar after an event, ms': summary(statusBar, 250),
    'Size of the .vsix, kB': summary(vsix, 1500),
  });
} finally {
  await server.stop();
}

/** One real run, and copies of its journal under earlier ids. Gives the folder that holds them. */
async function fillHistory(folder) {
  const { runId } = (await donewhenIn(folder, server.env).json('run', 'idle')).ending;
  const trees = join(server.env.DONEWHEN_HOME, 'trees');
  const runs = join(trees, readdirSync(trees)[0], 'runs');
  const journal = readText(runs, `${runId}/journal.jsonl`);
  for (let copy = 1; copy < RUNS; copy++) {
    const id = String(copy).padStart(runId.length, '0');
    writeFiles(runs, { [`${id}/journal.jsonl`]: journal.replaceAll(runId, id) });
  }
  return runs;
}

/** As VS Code reports it: loading the bundle, and `activate`. */
async function activationMs(editor) {
  await editor.command('Developer: Show Running Extensions');
  const row = editor.page.locator('.runtime-extensions-editor .monaco-list-row', { hasText: 'Donewhen' });
  return Number(/Activation: (\d+)ms/.exec(await row.innerText())[1]);
}

/** From a click on the activity bar to the first run on the screen. */
function historyMs({ page }) {
  return page.evaluate(async () => {
    const start = performance.now();
    document.querySelector('.activitybar a.action-label[aria-label^="Donewhen"]').click();
    while (!document.querySelector('[aria-label="History"] .monaco-list-row')) await new Promise(requestAnimationFrame);
    return performance.now() - start;
  });
}

/** From each spend event's time in the journal to its sum in the status bar. */
async function statusDelaysMs(editor, runs) {
  await editor.page.evaluate(() => {
    const bar = document.querySelector('.statusbar');
    window.shown = [];
    const observer = new MutationObserver(() => window.shown.push({ at: Date.now(), text: bar.textContent }));
    observer.observe(bar, { subtree: true, childList: true, characterData: true });
  });
  const { runId } = (await editor.donewhen.json('run', 'spend')).ending;
  const shown = await editor.page.evaluate(() => window.shown);
  const events = readText(runs, `${runId}/journal.jsonl`).trim().split('\n').map(JSON.parse);
  return CHARGES.map((usd) => {
    const written = events.find(({ type, costUsd }) => type === 'spend' && costUsd === Number(usd));
    return (shown.find(({ text }) => text.includes(`$${usd}`))?.at ?? Infinity) - Date.parse(written.at);
  });
}

function summary(samples, target) {
  const sorted = samples.toSorted((a, b) => a - b).map(Math.round);
  const median = sorted[Math.floor(sorted.length / 2)];
  return { median, worst: sorted.at(-1), target, met: median < target };
}
