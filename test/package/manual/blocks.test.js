import { Ajv } from 'ajv';
import { expect, test, vi } from 'vitest';
import manifest from '../../../package.json';
import { enabledSchedules, giveConsent } from '../../../src/core/features/schedules/enabled.ts';
import { parseList } from '../../../src/core/proof/conditions/checklist/list.ts';
import { read } from '../../core/config/read.js';
import { scriptedLoop } from '../../support/scripted-loop.js';
import { tokensOf } from './pages.js';

/** How a code block is held to the product, by its language. commands.test.js and install.test.js run the shell's. */
const CHECKS = { yaml: isALoop, markdown: isAChecklist, json: isRealJson };

/** The JSON examples, by their `type`. */
const JSON_CHECKS = { 'run.ended': isAnEnding, 'schedule.fired': isAFiring, donewhen: isATask };

const blocks = tokensOf('code').filter(({ lang }) => lang !== 'sh');

test.each(blocks.map((block) => [block.page, block.text.split('\n')[0], block]))('%s: %s', async (_, __, block) => {
  expect(Object.keys(CHECKS)).toContain(block.lang);
  await CHECKS[block.lang](block.text);
});

/** One that shows only other keys is given a condition. */
function isALoop(text) {
  const { problems } = read(/^done:/m.test(text) ? text : `${text}\ndone: [npm test]`);
  expect(problems).toEqual([]);
}

async function isAChecklist(text) {
  const { items } = await parseList('TASKS.md', text);
  expect(items).toHaveLength(text.match(/\[[ x]\]/g).length);
  expect(items.flatMap(({ command }) => (command ? `\`check: ${command}\`` : []))).toEqual(text.match(/`check:.*`/g));
}

async function isRealJson(text) {
  const example = JSON.parse(text);
  expect(Object.keys(JSON_CHECKS)).toContain(example.type);
  await JSON_CHECKS[example.type](example);
}

async function isAnEnding(example) {
  const turns = [0.1, 0.1, 0.11].map((costUsd) => ({ costUsd }));
  const { ending } = await scriptedLoop({ done: ['test -f fixed'], turns }).run();
  expect(ending).toMatchObject({ ...example, runId: expect.any(String) });
}

async function isAFiring(example) {
  const loop = { done: ['test -f fixed'], agent: { command: 'true' }, schedule: { cron: '0 3 * * *', dailyCost: 3 } };
  const { folder, donewhen } = scriptedLoop({ files: { '.donewhen/nightly.yaml': JSON.stringify(loop) } });
  vi.stubEnv('DONEWHEN_HOME', donewhen.env.DONEWHEN_HOME);
  await donewhen('schedule', 'enable', 'nightly');
  const fireOn = async (day) => {
    const [{ last, ...consent }] = enabledSchedules(folder);
    giveConsent({ ...consent, enabledAt: day, nextAt: day });
    return (await donewhen.json('schedule', '--once')).ending;
  };
  await fireOn('2000-01-01');
  expect(await fireOn('2000-01-02')).toEqual(example);
}

function isATask({ label, type, ...definition }) {
  const { required, properties } = manifest.contributes.taskDefinitions.find((each) => each.type === type);
  const ajv = new Ajv();
  ajv.validate({ type: 'object', required, properties, additionalProperties: false }, definition);
  expect(ajv.errors).toBeNull();
}
