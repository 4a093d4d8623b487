import { existsSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import which from 'which';
import { agentEnv } from '../support/agents.js';
import { donewhenIn, scratchEnv } from '../support/cli.js';
import { startModel } from '../support/model/server.js';
import { edit, read, say } from '../support/model/steps.js';
import { readText, scratchFolder } from '../support/scratch.js';
import { projectRoot } from '../support/tools.js';

/** As in an editor on a machine that has no Node of its own. Git for Windows does not run from a link. */
function withoutNode() {
  if (process.platform === 'win32') return {};
  const PATH = scratchFolder();
  for (const name of ['git', 'sh', 'ps']) symlinkSync(which.sync(name), join(PATH, name));
  return { PATH };
}

test('the scripted maker is refuted, is caught skipping, then fixes the fault, with no Node on the PATH', async () => {
  const donewhen = donewhenIn(scratchFolder(), scratchEnv({ ...withoutNode(), TMPDIR: scratchFolder() }));
  const { exitCode, stdout } = await donewhen('sample');
  const [opening, claimed, skipped, fixed] = stdout.split(/^Turn \d$/m);
  expect(opening).toContain('a script, not a model');
  expect(claimed).toMatch(/All tests pass[\s\S]*✗ node --test[\s\S]*the shares add up to the bill/);
  expect(skipped).toMatch(/The suite is green[\s\S]*✗ /);
  expect(fixed).toMatch(/✓ node --test[\s\S]*\nDone\n/);
  expect(exitCode).toBe(0);

  const [, copy, report] = /Copy +(.*)[\s\S]*Report +(.*)/.exec(stdout);
  expect(readText(copy, 'test/bill.test.js')).toBe(readText(projectRoot, 'media/sample/test/bill.test.js'));
  expect(existsSync(report)).toBe(true);
  expect(readdirSync(donewhen.folder)).toEqual([]);
});

test('--into --no-run leaves a project whose loop is sound, and never writes over anything', async () => {
  const donewhen = donewhenIn(scratchFolder());
  const copy = join(donewhen.folder, 'new/copy');
  expect(await donewhen('sample', '--into', 'new/copy', '--no-run')).toMatchObject({ exitCode: 0, stdout: copy });
  expect((await donewhenIn(copy).json('validate')).ending).toEqual([]);
  expect(await donewhen('sample', '--into', 'new')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('not empty'),
  });
});

test('--agent claude hands the same fault to the real Claude Code, without the script', async ({ onTestFinished }) => {
  const fix = '(_, index) => share + (index === 0 ? cents - share * people : 0)';
  const model = await startModel({
    maker: [read('src/bill.js'), edit('src/bill.js', '() => share', fix), say('Fixed.')],
  });
  onTestFinished(model.close);
  const donewhen = donewhenIn(scratchFolder(), scratchEnv(agentEnv(model, 'claude')));
  const { exitCode, stdout } = await donewhen('sample', '--agent', 'claude', '--into', '.');
  expect(stdout).toMatch(/Maker +claude[\s\S]*→ Edit[\s\S]*\nDone\n/);
  expect(exitCode).toBe(0);
  expect(readdirSync(join(donewhen.folder, '.donewhen'))).toEqual(['sample.yaml']);
});
