import { execa } from 'execa';
import { expect, test } from 'vitest';
import { readText, writeFiles } from '../../support/scratch.js';
import { scriptedAgent } from '../../support/scripted-loop.js';
import { openTerminal } from '../../support/terminal.js';
import { needs } from '../../support/toolchains.js';
import { COMMANDS, isDonewhen } from './pages.js';
import { FIXED, readersProject } from './project.js';

const DONE = 'Every condition holds after 1 turn';
const PROVEN = 'Every condition holds';
const GUARD = 'donewhen hook enable --agent claude';
const MENDED = { 'sum.js': FIXED };

/**
 * What each `donewhen` command in a shell block of the manual must do, besides exit 0: what it `prints`, and what the
 * files that it `leaves` contain. It is `typed` as the page has it, in a fresh project, `after` the given steps.
 * install.test.js has the manual's other commands.
 */
const EXAMPLES = {
  'donewhen run': { prints: ['Done when  npm test', DONE], leaves: MENDED },
  'donewhen run login': { prints: ['Fix the login flow.', '✓ npm run lint', DONE], leaves: MENDED },
  'donewhen run --goal "Fix the token refresh" --until "npm test" --max-iterations 10 --completion-promise FIXED': {
    prints: ['Fix the token refresh', '10 turns', '✓ signal: FIXED', DONE],
    leaves: MENDED,
  },
  'donewhen run --goal "Dates before 1970 are shown a day late"': {
    prints: ['only read: sum.js:1', DONE],
    leaves: MENDED,
  },
  'donewhen run --goal "Move the date helpers into their own module"': {
    prints: ['only read: sum.js:1', DONE],
    leaves: MENDED,
  },
  'donewhen run --interactive': { typed: inATerminal, prints: [DONE], leaves: MENDED },
  'donewhen run --interactive --until "npm test"': { typed: inATerminal, prints: [DONE], leaves: MENDED },
  'donewhen run fix-login --interactive --max-cost 2': { typed: inATerminal, prints: ['of $2'], leaves: MENDED },
  'donewhen goal "npm test exits 0 AND coverage >= 90% AND lint is clean, or stop after 4 turns"': {
    prints: ['- run: npm test', 'atLeast: 90%', '- run: npm run lint', 'turns: 4'],
  },
  'donewhen goal "npm test exits 0 AND coverage >= 90%, or stop after 4 turns" --run': {
    prints: ['atLeast: 90%', DONE],
    leaves: MENDED,
  },
  'donewhen verify': { after: [mendByHand], prints: [PROVEN], leaves: MENDED },
  'donewhen verify login': { after: [mendByHand], prints: ['✓ npm run lint', PROVEN] },
  'donewhen verify --until "npm run lint" --base v2.1': {
    after: ['git tag v2.1', mendByHand],
    prints: ['✓ npm run lint', PROVEN],
  },
  'donewhen verify --goal "Dates before 1970 are shown on the right day"': {
    after: [mendByHand],
    prints: ['only read: sum.js:1', PROVEN],
  },
  [GUARD]: { prints: ['Claude Code'] },
  'donewhen hook': { after: [GUARD], prints: ['Claude Code'] },
  'donewhen hook disable': { after: [GUARD], prints: ['No longer guarding Claude Code'] },
  'donewhen restore --turn 2': { after: [threeTurns], prints: ['overwrite  sum.js', 'preview'], leaves: MENDED },
  'donewhen restore --turn 2 --yes': {
    after: [threeTurns],
    prints: ['Restored 1 file'],
    leaves: { 'sum.js': 'second try' },
  },
  'donewhen restore --undo --yes': {
    after: [threeTurns, 'donewhen restore --turn 2 --yes'],
    prints: ['overwrite  sum.js'],
    leaves: MENDED,
  },
  'donewhen report > report.md': { after: [threeTurns], leaves: { 'report.md': `+${FIXED}` } },
  'donewhen report --html report.html': {
    after: [threeTurns],
    prints: ['report.html'],
    leaves: { 'report.html': 'second try' },
  },
  'donewhen schedule enable nightly': { prints: ['at most $3 a day'] },
  'donewhen schedule': {
    after: ['donewhen schedule enable nightly'],
    typed: untilInterrupted,
    prints: ['Running 1 schedule'],
  },
};

test('EXAMPLES has every `donewhen` command of the manual, and no other', () => {
  expect(new Set(Object.keys(EXAMPLES))).toEqual(new Set(COMMANDS.filter(isDonewhen)));
});

for (const [command, { after = [], typed = inAShell, prints = [], leaves = {} }] of Object.entries(EXAMPLES)) {
  test(command, async (context) => {
    const project = await readersProject(context);
    for (const step of after) await (typeof step === 'string' ? inAShell(step, project) : step(project));
    const { exitCode, all } = await typed(command, project, context);
    expect(exitCode, all).toBe(0);
    for (const text of prints) expect(all).toContain(text);
    for (const [path, text] of Object.entries(leaves)) expect(readText(project.folder, path)).toContain(text);
  });
}

function inAShell(command, { folder, env }) {
  return execa('bash', ['-c', command], {
    cwd: folder,
    env,
    extendEnv: false,
    reject: false,
    stdin: 'ignore',
    all: true,
  });
}

function untilInterrupted(command, project) {
  const child = inAShell(command, project);
  child.all.once('data', () => child.kill('SIGINT'));
  return child;
}

async function inATerminal(command, project, context) {
  needs(context, 'tmux');
  const terminal = openTerminal(context, ['bash', '-c', command], project);
  await terminal.shows('Donewhen · Done');
  await terminal.say('/exit');
  await terminal.shows('exit code');
  const all = await terminal.screen();
  return { all, exitCode: Number(/exit code (\d+)/.exec(all)[1]) };
}

function mendByHand({ folder }) {
  writeFiles(folder, { 'sum.js': `${FIXED}\n` });
}

async function threeTurns(donewhen) {
  const { command } = scriptedAgent(
    ['// first try', '// second try', FIXED].map((text) => ({ write: { 'sum.js': text } })),
  );
  writeFiles(donewhen.folder, {
    '.donewhen/earlier.yaml': JSON.stringify({ agent: { command }, done: ['node sum.test.js'] }),
  });
  expect((await donewhen.json('run', 'earlier')).ending).toMatchObject({ outcome: 'done', turns: 3 });
}
