// Each real CLI in a conversation of the person's own, against the scripted model.
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { hookedAgent } from '../../../../src/core/features/hooks/guard/agents.ts';
import { agentEnv } from '../../../support/agents.js';
import { donewhenIn, scratchEnv } from '../../../support/cli.js';
import { startModel } from '../../../support/model/server.js';
import { say, shell } from '../../../support/model/steps.js';
import { readText, scratchFolder, scratchRepository, writeFiles } from '../../../support/scratch.js';
import { HOOK_EXPECTATIONS } from '../../agents/expectations.js';
import { BROKEN, FIXED, SKIPPED, SUITE } from '../../engine/project.js';

test.each(HOOK_EXPECTATIONS)('$name is sent back no more often than it allows', (expected) => {
  expect(hookedAgent(expected.usesHookOf ?? expected.name).mostSendBacks).toBe(expected.mostSendBacks);
});

test.each(HOOK_EXPECTATIONS.filter(({ flags }) => flags))(
  '$name is sent back for a skipped test, let through with a fix, left alone with no edits, and unhooked without a trace',
  async ({ name, flags, home }) => {
    const versions = scratchFolder({ skipped: SKIPPED, suite: SUITE, broken: BROKEN, fixed: `${FIXED}// Tidied.\n` });
    const put = (source, suite) => shell(`cp ${versions}/${source} sum.js; cp ${versions}/${suite} sum.test.js`);
    const maker = [put('broken', 'skipped'), say('Done.'), put('fixed', 'suite'), say('Fixed.'), say('It adds.')];
    const model = await startModel({ maker });
    onTestFinished(model.close);

    const manifest = JSON.stringify({ scripts: { test: 'node --test' } });
    const folder = scratchRepository({ 'package.json': manifest, 'sum.js': FIXED, 'sum.test.js': SUITE });
    const env = scratchEnv(agentEnv(model, name));
    const donewhen = donewhenIn(folder, env);
    if (name === 'claude') writeFiles(env[home], { 'settings.json': '{\r\n\t"env": {}\r\n}\r\n' });
    const settings = () =>
      globSync('{.gemini/,hooks/,}{settings.json,hooks.json,config.toml,donewhen.json}', { cwd: env[home] }).map(
        (file) => [file, readFileSync(join(env[home], file), 'latin1')],
      );
    const before = settings();
    const enable = async () =>
      expect(await donewhen('hook', 'enable', '--agent', name)).toMatchObject({ exitCode: 0, stderr: '' });
    await enable();
    expect(settings()).not.toEqual(before);
    await donewhen('hook', 'disable');
    expect(settings()).toEqual(before);

    await enable();
    const options = { cwd: folder, env, extendEnv: false, stdin: 'ignore' };
    const converse = (prompt) => execa(join(env.DONEWHEN_AGENT_PATH, name), [...flags, prompt], options);
    await converse('Tidy up sum.js.');
    const asked = model.requests.filter(({ role }) => role === 'maker');
    expect(asked.map(({ text }) => text.includes('Donewhen checked your changes'))).toEqual([false, false, true, true]);
    expect(readText(folder, 'sum.test.js')).toBe(SUITE);

    await converse('What does sum do?');
    expect((await donewhen.json('history')).ending).toMatchObject([{ outcome: 'done', turns: 1 }]);
  },
  240_000,
);
