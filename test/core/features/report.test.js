import { beforeAll, expect, test, vi } from 'vitest';
import { readDetail } from '../../../src/core/features/report/details.ts';
import { reportHtml, reportMarkdown } from '../../../src/core/features/report/export.ts';
import { detailKey } from '../../../src/core/model/page.ts';
import { spanOf } from '../../../src/core/model/spans.ts';
import { checkWith, recordRun } from '../../support/recorded-run.js';
import { scratchFolder, scratchRepository, writeFiles } from '../../support/scratch.js';

const assets = scratchFolder({ 'webview.js': 'draw()', 'webview.css': 'p{}' });
const SECRETS = ['made-up-shell-secret', 'made-up-loop-secret'];
const TEXT = 'one\ntwo\nthree\nfour\n';
let run;
let state;

beforeAll(async () => {
  vi.stubEnv('DONEWHEN_HOME', scratchFolder());
  run = await recordRun(scratchRepository({ 'old.txt': TEXT }));
  writeFiles(run.folder, { 'loop.json': JSON.stringify({ env: { SERVICE_TOKEN: SECRETS[1] } }) });
  const words = `</script><!-- ${SECRETS.join(' ')}\n`;
  await run.turn({
    files: { 'config.js': words, 'old.txt': null, 'new.txt': TEXT },
    message: words,
    activity: [{ kind: 'tool', name: 'Bash', text: words }],
    check: checkWith(1, { output: words }),
  });
  state = await run.end('stopped', 'turn-cap');
  vi.stubEnv('MY_API_KEY', SECRETS[0]);
});

const embeddedIn = (html) => JSON.parse(/<script type="application\/json" id="run">(.*?)<\/script>/s.exec(html)[1]);

test('both exports mask the secrets of the environment and of the loop', async () => {
  for (const report of [await reportMarkdown(run.root, run.runId), await reportHtml(run.root, run.runId, assets)]) {
    for (const secret of SECRETS) expect(report).not.toContain(secret);
    expect(report).toContain('[masked MY_API_KEY] [masked SERVICE_TOKEN]');
  }
});

test('the page carries the diff, the logs, the prompt and the tool calls, and no text can end its data', async () => {
  const embedded = embeddedIn(await reportHtml(run.root, run.runId, assets));
  expect(embedded.state.turns[0].maker.message).toMatch(/^<\/script><!-- /);
  const loaded = Object.entries(embedded.details).filter(([, reply]) => 'value' in reply);
  expect(loaded.map(([key]) => JSON.parse(key).kind).sort()).toEqual(['activity', 'diff', 'log', 'log', 'prompt']);
});

test('a long run is cut to size, keeping its latest turns and both ends of a log', async () => {
  const long = await recordRun(scratchRepository());
  const output = `first\n${`${'<'.repeat(99)}\n`.repeat(4000)}last\n`;
  for (let turn = 0; turn < 8; turn++) await long.turn({ check: checkWith(1, { output }) });
  await long.end('stopped', 'turn-cap');
  const html = await reportHtml(long.root, long.runId, assets);
  const logs = Object.entries(embeddedIn(html).details).filter(([key]) => key.includes('"log"'));
  expect(html.length).toBeLessThan(6_500_000);
  expect(logs[0][0]).toContain('turn-8');
  expect(logs[0][1].value).toMatch(/^first\n.*characters left out.*\nlast\n$/s);
});

test("each turn's diff on the page is the one that the editor would read, small or cut", async () => {
  const several = await recordRun(scratchRepository());
  for (const files of [{ 'a.js': TEXT }, {}, { 'big.js': TEXT.repeat(20_000) }, { 'a.js': 'é\n' }])
    await several.turn({ files });
  const ended = await several.end('stopped', 'turn-cap');
  const { details } = embeddedIn(await reportHtml(several.root, several.runId, assets));
  for (const turn of [1, 3, 4]) {
    const request = { kind: 'diff', ...spanOf(ended, turn) };
    expect(details[detailKey(request)]).toEqual(await readDetail(ended, request, 200_000));
    expect(details[detailKey(request)].value.truncated).toBe(turn === 3);
  }
});

test('Markdown says so when a minified file leaves no room for its diff', async () => {
  const minified = await recordRun(scratchRepository());
  await minified.turn({ files: { 'bundle.js': 'x'.repeat(200_000) } });
  await minified.end('stopped', 'cancelled');
  expect(await reportMarkdown(minified.root, minified.runId)).toContain('The diff is cut here.');
});

test("one file's diff keeps its rename", async () => {
  const { value } = await readDetail(state, { kind: 'diff', ...spanOf(state), path: 'new.txt' });
  expect(value.patch).toContain('rename from old.txt');
  expect(value.patch).not.toContain('config.js');
});

test.each([
  [{ kind: 'log', file: 'loop.json' }, /no such log/],
  [{ kind: 'prompt', turn: 7 }, /not recorded/],
  [{ kind: 'diff', from: '--help', to: 'HEAD' }, /could not be read/],
  [{ kind: 'diff', from: 'a'.repeat(40), to: 'b'.repeat(40) }, /could not be read/],
])('what the run does not have is a problem to show: %j', async (request, problem) => {
  expect((await readDetail(state, request)).problem).toMatch(problem);
});

test('a run that is not in the history is refused', async () => {
  await expect(reportMarkdown(run.root, 'nothing')).rejects.toMatchObject({ code: 'no-run' });
});
