import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { loadLoop } from '../../../../src/core/config/load.ts';
import { exportLoops } from '../../../../src/core/features/exports/export.ts';
import { parseGoalSentence } from '../../../../src/core/features/sentences/sentence.ts';
import { agentEnv } from '../../../support/agents.js';
import { scratchEnv } from '../../../support/cli.js';
import { startModel } from '../../../support/model/server.js';
import { say } from '../../../support/model/steps.js';
import { scratchFolder, scratchRepository, writeFiles } from '../../../support/scratch.js';
import { needs } from '../../../support/toolchains.js';

const LOOP = `goal: Fix the login flow
done:
  - { run: "npm test -- --grep 'a, b'", repeat: 2 }
  - { coverage: npm run cover, atLeast: 90, metric: branches }
  - { number: wc -c < a.js, atMost: 500 }
  - { file: README.md, contains: Log in }
  - http: http://localhost:1/
  - checklist: TODO.md
  - judge: Every route has a test
caps: { turns: 6, time: 90m, cost: 2.5 }
`;
const project = (loop = LOOP) => scratchFolder({ '.donewhen/fix.yaml': loop, 'TODO.md': '- [ ] Log in\n' });

describe('goal', () => {
  test('the sentence reads back as the same conditions and caps', async () => {
    const folder = project();
    const { done, caps } = await loadLoop(folder, 'fix');
    expect(parseGoalSentence(await exportLoops(folder, 'goal', []), folder)).toMatchObject({ done, caps });
  });

  test('no option that decides a condition is left out', async () => {
    const folder = project(
      'done: { file: a.json, cwd: web, at: $.a, minItems: 2, having: id, atLeast: 95, matches: x+ }',
    );
    const sentence = await exportLoops(folder, 'goal', ['fix']);
    for (const part of ['`web`', '`$.a`', 'at least 2 items', '95%', '`id`', '`x+`', '4 turns / 30m / $5']) {
      expect(sentence).toContain(part);
    }
  });

  test('a loop that is too long for Claude Code is refused', async () => {
    await expect(exportLoops(project(`goal: ${'x'.repeat(4000)}\ndone: a`), 'goal', [])).rejects.toThrow('goalFile');
  });
});

describe('the real Claude Code', () => {
  async function claude(folder, model, input, ...args) {
    const env = scratchEnv(agentEnv(model, 'claude'));
    const program = join(env.DONEWHEN_AGENT_PATH, 'claude');
    const options = { cwd: folder, env, extendEnv: false, input, timeout: 90_000 };
    const { stdout } = await execa(program, ['-p', '--output-format', 'json', ...args], options).finally(model.close);
    return JSON.parse(stdout);
  }

  test('takes the goal, and has a model judge it', async () => {
    const folder = project();
    const met = JSON.stringify({ parts: [], failing: [], ok: true, reason: 'It holds.', impossible: false });
    const model = await startModel({ aside: [say(met)] });
    expect(await claude(folder, model, await exportLoops(folder, 'goal', []))).toMatchObject({ is_error: false });
    const judged = model.requests.find(({ role, text }) => role === 'aside' && text.includes('impossible'));
    expect(judged.text).toContain('or stop after 6 turns / 1h30m / $2.5');
  });

  test("takes the checker's instructions, model and tools", async () => {
    const folder = project();
    writeFiles(folder, { '.claude/agents/checker.md': await exportLoops(folder, 'checker', []) });
    const model = await startModel();
    expect(await claude(folder, model, 'Review it.', '--agent', 'checker')).toMatchObject({ is_error: false });
    const { offered, model: name, body } = model.requests.find(({ role }) => role === 'checker');
    expect(offered.filter((tool) => !tool.endsWith('Placeholder')).toSorted()).toEqual(['Glob', 'Grep', 'Read']);
    expect(name).toContain('haiku');
    expect(JSON.stringify(body.system)).toContain('Every route has a test');
  });
});

describe('github', () => {
  const expression = (source) => `\${{ ${source} }}`;
  const odd = `it's $(odd) ${expression('github.actor')}`;
  const repository = scratchRepository({
    'web app/package.json': '{}',
    'web app/pnpm-lock.yaml': '',
    'web app/.donewhen/nightly.yaml': 'done: a\nagent: codex\nchecker: gemini\nschedule: { cron: "0 3 * * 5-7" }',
    [`web app/.donewhen/${odd}.yaml`]: `done: a\nsetup: echo ${expression('secrets.X')}\nschedule: { cron: "@daily" }`,
    'web app/.donewhen/manual.yaml': 'done: a\nagent: { command: ./fix }',
  });
  const folder = join(repository, 'web app');

  test('each scheduled loop is a job, with its own time, agents and set-up', async () => {
    const { on, jobs } = parse(await exportLoops(folder, 'github', []));
    expect(on.schedule).toEqual([{ cron: '0 0 * * *' }, { cron: '0 3 * * 5-6,0' }]);
    expect(jobs.loop.defaults.run['working-directory']).toBe('web app');
    expect(jobs.loop.strategy.matrix.include).toMatchObject([
      { id: expect.stringMatching(/^it-s-odd-github-actor-\w{6}$/), packages: '@anthropic-ai/claude-code' },
      {
        id: 'nightly',
        file: './.donewhen/nightly.yaml',
        packages: '@openai/codex @google/gemini-cli pnpm',
        setup: 'pnpm install --frozen-lockfile',
      },
    ]);
  });

  test('a job with Codex allows the user namespaces of its sandbox before the loop runs', async () => {
    const { steps } = parse(await exportLoops(folder, 'github', [])).jobs.loop;
    expect(steps[steps.findIndex(({ id }) => id === 'run') - 1]).toMatchObject({
      if: expect.stringContaining("contains(matrix.packages, '@openai/codex')"),
      run: expect.stringContaining('apparmor_restrict_unprivileged_userns=0'),
    });
  });

  test("a loop's text is never evaluated by GitHub, and is in no script", async () => {
    const { jobs } = parse(await exportLoops(folder, 'github', []));
    const { file, setup } = jobs.loop.strategy.matrix.include[0];
    expect(`${file} ${setup}`.match(/\$\{\{.*?\}\}/g)).toEqual([expression("'$'"), expression("'$'")]);
    expect(file.replace(expression("'$'"), '$')).toBe(`./.donewhen/${odd}.yaml`);
    expect(jobs.loop.steps.map(({ run }) => run).join('\n')).not.toMatch(/odd|\$\{\{/);
  });

  test('actionlint accepts it', async (context) => {
    needs(context, 'actionlint');
    for (const names of [[], ['manual']]) {
      const input = await exportLoops(folder, 'github', names);
      expect(await execa('actionlint', ['-'], { input, reject: false })).toMatchObject({ stdout: '', exitCode: 0 });
    }
  });

  test.each([
    ['* * * * *', '5 minutes apart'],
    ['0 0 L * *', 'five fields'],
    ['0 0 3 * * *', 'five fields'],
  ])('the schedule %s is refused', async (cron, words) => {
    await expect(exportLoops(project(`done: a\nschedule: { cron: "${cron}" }`), 'github', [])).rejects.toThrow(words);
  });

  test('a loop that the runner would not have is refused', async () => {
    const outside = join(project(), '.donewhen/fix.yaml');
    await expect(exportLoops(folder, 'github', [outside])).rejects.toThrow('not in the repository');
    await expect(exportLoops(scratchFolder(), 'github', [])).rejects.toThrow('has none');
  });
});
