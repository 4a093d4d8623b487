import { expect, onTestFinished, test } from 'vitest';
import { agentEnv } from '../support/agents.js';
import { startModel } from '../support/model/server.js';
import { create, hang, rateLimit, say, verdict } from '../support/model/steps.js';
import { git, readText } from '../support/scratch.js';
import { project, until } from './harness.js';
import { journalOf } from './records.js';

const [RATE_LIMITED, IMPOSSIBLE, KILLED] = [3, 10, 7];

const userStories = Array.from({ length: 12 }, (_, at) => ({
  id: `US-${at + 1}`,
  title: `Write page ${at + 1}`,
  acceptanceCriteria: [`page-${at + 1}.md exists`],
  priority: at + 1,
  passes: false,
}));

/** The model writes the page that it is asked for. For the impossible one it writes a placeholder, and claims success. */
function scriptedModel(seen) {
  const firstTime = (what) => !seen.has(what) && seen.add(what);
  const maker = ({ text }) => {
    const page = Number(/# This turn.*?Write page (\d+)/.exec(text)[1]);
    if (page === RATE_LIMITED && firstTime('rate limit')) return rateLimit(6);
    if (!text.includes('"tool_result"'))
      return create(`page-${page}.md`, page === IMPOSSIBLE ? 'Lorem ipsum\n' : `Page ${page}\n`);
    return page === KILLED && firstTime('hang') ? hang() : say('The page is finished.');
  };
  const checker = ({ text }) => (text.includes('Lorem ipsum') ? verdict(false, 'It is a placeholder.') : verdict(true));
  return startModel({ maker, checker });
}

test('twelve stories go through a rate limit, a killed runner and one that cannot be done, to eleven commits', async () => {
  const seen = new Set();
  const model = await scriptedModel(seen);
  onTestFinished(model.close);
  const { folder, donewhen, start, kill, endings } = project({
    files: { 'prd.json': JSON.stringify({ project: 'Manual', userStories }, null, 2) },
    agent: 'claude',
    done: [{ checklist: 'prd.json' }],
    land: 'commit',
    caps: { retries: 2 },
    env: agentEnv(model, 'claude'),
  });

  // The rate limit is waited out inside its turn, and the runner dies with the seventh page written but not checked.
  const runner = start();
  await until(() => seen.has('hang'));
  expect(await kill(runner)).toMatchObject({ outcome: 'stopped', reason: 'interrupted', turns: KILLED });
  expect(journalOf(donewhen).filter(({ why }) => why === 'quota')).toHaveLength(1);

  const { ending, exitCode } = await donewhen.json('continue');
  expect([exitCode, ending.outcome, ending.reason]).toEqual([1, 'stopped', 'items-parked']);

  // Each story that was proven has one commit, with its page and its tick. Nothing is left of the other.
  const proven = userStories.filter(({ priority }) => priority !== IMPOSSIBLE);
  const commits = git(folder, 'rev-list', '--reverse', 'HEAD').split('\n').slice(1);
  expect(commits.map((id) => git(folder, 'show', '--format=', '--name-only', id))).toEqual(
    proven.map(({ priority }) => `page-${priority}.md\nprd.json`),
  );
  const ticked = JSON.parse(readText(folder, 'prd.json')).userStories.filter(({ passes }) => passes);
  expect(ticked.map(({ id }) => id)).toEqual(proven.map(({ id }) => id));
  expect(git(folder, 'status', '--short')).toBe('');

  const { stdout: report } = await donewhen('report');
  expect(report).toContain('Stopped: items parked');
  expect(report).toMatch(/11 of 12 items accepted; not done: .*Write page 10/);
  expect(report).toContain('It is a placeholder.');
  expect(endings().map(({ reason }) => reason)).toEqual(['interrupted', 'items-parked']);
}, 300_000);
