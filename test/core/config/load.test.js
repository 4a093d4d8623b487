import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { listLoops, saveLoop } from '../../../src/core/config/files.ts';
import { resolveLoop } from '../../../src/core/config/flags.ts';
import { loadLoop } from '../../../src/core/config/load.ts';
import { readText, scratchFolder } from '../../support/scratch.js';
import { packageJson } from './read.js';

const home = scratchFolder({ 'loops/mine.yaml': 'done: personal', 'loops/fix.yaml': 'done: hidden' });
const folder = scratchFolder({
  '.donewhen/fix.yaml': 'agent: { use: claude, model: opus, allow: [a] }\ndone: own\ncaps: { turns: 9, cost: 1 }',
  '.donewhen/Loud.YAML': 'done: loud',
  '.donewhen/bad.yml': 'done: a\ncaps: { turns: 0 }',
  '.donewhen/config.yaml': 'done: a',
  '.donewhen/notes.md': '',
  '.donewhen/folder.yaml/x': '',
  'other/wide.yaml': Buffer.from('\uFEFFdone: a', 'utf16le'),
});
const refusal = (code, words) => ({ name: 'Refusal', code, message: expect.stringContaining(words) });

beforeEach(() => void vi.stubEnv('DONEWHEN_HOME', home));
afterEach(() => void vi.unstubAllEnvs());

describe('files', () => {
  test("the folder's loops come first, and hide personal ones of the same name", () => {
    const names = listLoops(folder).map(({ name, personal }) => (personal ? `~${name}` : name));
    expect(names).toEqual(['bad', 'fix', 'Loud', '~mine']);
  });

  test.each([
    ['fix', 'own'],
    ['fix.yaml', 'own'],
    ['.donewhen/fix.yaml', 'own'],
    ['loud', 'loud'],
    ['mine', 'personal'],
  ])('%s is found', async (name, command) => {
    expect((await loadLoop(folder, name)).done[0].command).toBe(command);
  });

  test.each([
    ['bad', `${join('.donewhen', 'bad.yml')}:2:16: \`caps.turns\``],
    ['fxi', 'Did you mean `fix`?'],
    ['unheard-of', 'bad, fix, Loud, mine'],
    ['config', 'reserved'],
    ['other/gone.yaml', 'does not exist'],
    ['other/wide.yaml', 'Save it as UTF-8'],
  ])('%s is refused', async (name, words) => {
    await expect(loadLoop(folder, name)).rejects.toMatchObject(refusal('bad-loop', words));
  });

  test('two files of one name are not chosen between', async () => {
    const twins = scratchFolder({ '.donewhen/a.yaml': 'done: a', '.donewhen/a.yml': 'done: b' });
    await expect(loadLoop(twins, 'a')).rejects.toMatchObject(refusal('bad-loop', 'Rename or delete one'));
  });

  test('saving never overwrites a loop, or leaves the folder', () => {
    const empty = scratchFolder();
    saveLoop(empty, 'new', 'done: a');
    for (const name of ['new', 'NEW.yml', '../out', 'config', 'nul', '']) {
      expect(() => saveLoop(empty, name, 'done: b')).toThrow(expect.objectContaining({ code: 'bad-name' }));
    }
    expect(readText(empty, '.donewhen/new.yaml')).toBe('done: a');
  });
});

describe('flags', () => {
  test("conditions and lists are added to a loop's own, and the rest replaces it", async () => {
    const flags = { until: ['own'], completionSignal: 'OK', allow: ['b'], maxCost: '$2', maxTime: '1h', goal: 'g' };
    const { loop } = await resolveLoop(folder, 'fix', flags);
    expect(loop.done.map(({ name }) => name)).toEqual(['own', 'own (2)', 'signal: OK']);
    expect(loop.caps).toEqual({ turns: 9, costUsd: 2, timeMs: 3_600_000 });
    expect(loop).toMatchObject({ goal: 'g', agent: { use: 'claude', model: 'opus', allow: ['a', 'b'] } });
  });

  test('a goal with no condition asks that the tests stay unbroken', async () => {
    const resolved = await resolveLoop(folder, undefined, { testCommand: 'make check', goal: 'g' });
    expect(resolved).toMatchObject({ loop: { name: 'tests', done: [{ kind: 'unbroken', command: 'make check' }] } });
  });

  test('a model is refused for a maker that could not be told', async () => {
    const scripted = scratchFolder({ '.donewhen/a.yaml': 'agent: { command: b }\ndone: c' });
    await expect(resolveLoop(scripted, 'a', { model: 'opus' })).rejects.toMatchObject(refusal('bad-flag', '--model'));
  });

  test("another agent does not get the first one's model", async () => {
    const { loop } = await resolveLoop(folder, 'fix', { agent: 'codex' });
    expect(loop.agent).toEqual({ use: 'codex', allow: ['a'], args: [], permissions: null, context: 'fresh' });
  });

  test.each([
    [{ maxTurns: '0' }, '--max-turns must be above zero'],
    [{ maxTurns: '' }, '--max-turns must be a whole number'],
    [{ maxStall: '2.5' }, '--max-stall must be a whole number'],
    [{ maxCost: 'Infinity' }, '--max-cost must be above zero and finite'],
    [{ maxTime: '30' }, '--max-time needs a unit'],
    [{ agent: 'cluade' }, 'Did you mean `claude`?'],
    [{ until: [' '] }, '--until must be'],
    [{ editable: ['a['] }, '--editable is not a valid glob'],
  ])('%j is refused', async (flags, words) => {
    await expect(resolveLoop(folder, 'fix', flags)).rejects.toMatchObject(refusal('bad-flag', words));
  });

  test('with no loop and no --until, the test command is detected', async () => {
    const project = scratchFolder(packageJson({ test: 'jest' }));
    const { loop } = await resolveLoop(project, undefined, { completionSignal: 'OK' });
    expect(loop.done.map(({ name }) => name)).toEqual(['npm test', 'signal: OK']);
    expect(await resolveLoop(project, undefined, { until: ['x'] })).toMatchObject({
      loop: { done: [{ command: 'x' }] },
    });
  });

  test("with nothing to detect, the refusal lists the folder's loops", async () => {
    await expect(resolveLoop(folder, undefined, {})).rejects.toMatchObject(refusal('no-condition', 'bad, fix, Loud'));
  });
});

test('from a subfolder, it says which folder a loop belongs to', async () => {
  const folder = scratchFolder({ '.donewhen/above.yaml': 'done: a', 'src/deep/a.js': '' });
  await expect(loadLoop(join(folder, 'src/deep'), 'above')).rejects.toThrow(`belongs to ${folder}. `);
});
