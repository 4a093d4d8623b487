// How long the report of a real run with 100 turns and a 20,000-line diff takes to paint, in VS Code and as a file.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Editor } from '../e2e/support/editor.js';
import { packageExtension } from '../e2e/support/global-setup.js';
import { loopFile } from '../e2e/support/projects.js';
import { startServer } from '../e2e/support/server.js';
import { donewhenIn } from '../support/cli.js';
import { scratchFolder, scratchRepository } from '../support/scratch.js';

const TURNS = 100;
const LINES_PER_TURN = 200;
const SAMPLES = 5;
const TARGET_MS = 500;
const MAKER = `seq ${LINES_PER_TURN} | sed 's/.*/export const value& = compute("item", &);/' > src/part-$DONEWHEN_TURN.js; echo 'Added a part.'`;

packageExtension();
const server = await startServer();
try {
  const folder = await runLongLoop();
  const file = join(scratchFolder(), 'report.html');
  await donewhenIn(folder, server.env)('report', '--html', file);
  await server.context.addInitScript(notePaint);

  const [inEditor, asFile] = [[], []];
  for (let sample = 0; sample < SAMPLES; sample++) asFile.push(await timeFile(file));
  const editor = await Editor.open(server, folder);
  for (let sample = 0; sample < SAMPLES; sample++) inEditor.push(await timePanel(editor));
  console.log(`A report of ${TURNS} turns and ${TURNS * LINES_PER_TURN} changed lines`);
  console.table({ 'Painted in the editor, ms': summary(inEditor), 'Painted from a file, ms': summary(asFile) });
} finally {
  await server.stop();
}

async function runLongLoop() {
  const done = [{ number: 'ls src | wc -l', atLeast: TURNS + 1 }];
  const folder = scratchRepository({
    ...loopFile('long', MAKER, { done, caps: { turns: TURNS } }),
    'src/index.js': '',
  });
  const { ending, stderr } = await donewhenIn(folder, server.env).json('run', 'long');
  if (ending?.turns !== TURNS) throw new Error(`The run was not ${TURNS} turns: ${JSON.stringify(ending)} ${stderr}`);
  return folder;
}

/** In each page and frame: from its creation until it is scrolled to the diff's end and highlighted lines are drawn. */
function notePaint() {
  if (location.protocol !== 'file:' && !window.frameElement) return;
  // A timer, because the editor rewrites the frame's document, and frame callbacks belong to the document.
  window.painted = new Promise((resolve, reject) => {
    const looking = setInterval(() => {
      if (document.querySelector('ins .hljs-keyword')) {
        clearInterval(looking);
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
      } else if (document.querySelector('.diff')) scrollTo(0, document.body.scrollHeight);
    }, 10);
    setTimeout(reject, 20_000, new Error('Nothing was painted'));
  });
}

async function timeFile(file) {
  const page = await server.context.newPage();
  await page.goto(pathToFileURL(file).href);
  const ms = await page.evaluate(() => window.painted);
  await page.close();
  return ms;
}

async function timePanel(editor) {
  await editor.command('Donewhen: Open Report');
  const ms = await editor.webview.locator('main').evaluate(() => window.painted);
  await editor.command('View: Close All Editors');
  return ms;
}

function summary(times) {
  const sorted = times.map(Math.round).sort((a, b) => a - b);
  return { median: sorted[sorted.length >> 1], worst: sorted.at(-1), target: TARGET_MS };
}
