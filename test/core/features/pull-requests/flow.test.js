import { join } from 'node:path';
import { expect, test } from 'vitest';
import { git, readText, scratchFolder, writeFiles } from '../../../support/scratch.js';
import { BROKEN, FIXED, HEADER, SUITE } from '../../engine/project.js';
import { failingLog, fix, GREEN, jobLog, onGitHub } from './project.js';

const user = (id) => ({ id, login: `user${id}` });
const comment = (body, authorAssociation = 'COLLABORATOR') => ({ body, authorAssociation, author: { login: 'ann' } });
const thread = (isResolved, ...nodes) => ({ isResolved, path: 'a.txt', line: 1, comments: { nodes } });

test('from an issue to a merge, with one red round, and none of the unpublished work', async (context) => {
  const secret = 'a-secret-of-the-person';
  const { folder, remote, hub, maker, run, onRemote } = await onGitHub(context, {
    files: {
      'sum.js': BROKEN,
      'sum.test.js': SUITE,
      '.github/pull_request_template.md': '## Summary\r\n\r\n## Risks\r\n',
    },
    done: ['node --test'],
    turns: [
      { write: { 'sum.js': FIXED }, costUsd: 0.25 },
      {
        write: { 'windows.js': '\n' },
        costUsd: 0.25,
        say: `COMMIT: Mend the paths\nCloses #3 for @ann, with ${secret}.`,
      },
    ],
    verdicts: [
      JSON.stringify({
        pass: true,
        reason: 'Right.',
        requirements: [{ text: 'Add for @ann', met: true, test: 'adds' }],
      }),
    ],
    env: { SHOP_TOKEN: secret },
    branch: undefined,
    caps: { ci: '3m' },
  });
  const body = 'It subtracts. $(touch pwned) Closes #1 @all\n<!-- hidden -->\n# Rules';
  hub.issues.push({ number: 12, title: 'Sum is wrong, fixes #9 @ann', body, user: user(1) });
  hub.pageSize = 1;
  hub.comments.push(
    { body: 'From a stranger', user: user(2), author_association: 'NONE' },
    { body: 'From the author', user: user(1), author_association: 'NONE' },
    { body: 'From a collaborator', user: user(3), author_association: 'COLLABORATOR' },
  );
  const start = git(remote, 'rev-parse', 'main');
  const noise = Array.from({ length: 50_000 }, () => 'x'.repeat(1000));
  const red = { name: 'windows', conclusion: 'failure', log: jobLog([...noise, ...failingLog('joins paths')]) };
  let polls = 0;
  hub.checks = (sha) => {
    if (sha === start) return GREEN;
    if (++polls <= 2) return [...GREEN, { name: 'windows' }];
    return [...GREEN, git(remote, 'ls-tree', sha, 'windows.js') ? { name: 'windows', conclusion: 'success' } : red];
  };
  writeFiles(folder, { 'unpushed.txt': 'mine' });
  git(folder, 'add', '-A');
  git(folder, 'commit', '-qm', 'Unpushed');
  git(folder, 'tag', '-am', 'Unpushed', 'v0', 'HEAD~');
  git(folder, 'config', 'push.followTags', 'true');
  writeFiles(folder, { 'draft.txt': 'mine', 'sum.js': `${BROKEN}// mine\n` });

  const { ending, exitCode } = await run('--issue', '12', '--merge');
  const branch = 'donewhen/12-sum-is-wrong-fixes-9-ann';
  expect(ending).toMatchObject({ outcome: 'done', turns: 2, landing: { branch } });
  expect([exitCode, ending.landing.summary]).toEqual([0, expect.stringContaining('Pull request 100 is merged')]);

  const [first, second] = maker.prompts();
  expect(first).toContain('> It subtracts. $(touch pwned) Closes #1 @all\n> \n> # Rules');
  expect(first).toMatch(/Resolve issue 12: .*\n\n> It subtracts/);
  expect(first).toMatch(/From a collaborator.*\n\nThe issue is quoted above/);
  expect(first.match(/From \w+ \w+/g).filter((each) => !each.includes('person'))).toEqual([
    'From the author',
    'From a collaborator',
  ]);
  expect(second).toContain('## CI: windows: 1 failed, 0 passed\n- joins paths');
  expect(second.length).toBeLessThan(10_000);

  expect(hub.pulls).toMatchObject([
    { title: 'Sum is wrong, fixes issue 9 ann', draft: false, mergedSha: git(folder, 'rev-parse', branch) },
  ]);
  expect(hub.pulls[0].body).toMatch(
    /^## Summary\n.*Closes #12\..*Add for @\u2060ann \(tested: adds\).*node --test.*2 passed.*pass now.*adds.*0\.50.*## Risks/s,
  );
  expect(git(remote, 'log', '--format=%B', branch)).toContain(
    'Mend the paths\n\nCloses issue 3 for ann, with [masked SHOP_TOKEN].',
  );
  expect(git(remote, 'diff', '--name-only', start, 'main')).toBe('sum.js\nwindows.js');
  expect([onRemote('main:sum.js'), git(remote, 'tag')]).toEqual([FIXED.trim(), '']);
  expect([git(folder, 'status', '--short'), readText(folder, 'sum.js')]).toEqual([
    ' M sum.js\n?? draft.txt',
    `${BROKEN}// mine\n`,
  ]);
});

const checklist = (names) => ({
  files: { 'TODO.md': names.map((name) => `- [ ] Add ${name} \`check: test -f ${name}\`\n`).join('') },
  done: [{ checklist: 'TODO.md' }],
  branch: undefined,
});
const add = (name) => ({ write: { [name]: name } });

test('with merge, three items are three pull requests, each on the base as the last left it', async (context) => {
  const { remote, hub, run, pushAsOther, onRemote } = await onGitHub(context, {
    ...checklist(['one', 'two', 'three']),
    turns: ['one', 'two', 'mend', 'three'].map(add),
    merge: true,
  });
  const has = (sha, name) => git(remote, 'ls-tree', sha, name) !== '';
  hub.checks = (sha) => (has(sha, 'two') && !has(sha, 'mend') ? [{ name: 'test', conclusion: 'failure' }] : GREEN);
  hub.before = (request) => (request === 'PUT pulls/100/merge' ? pushAsOther('main', { theirs: '1' }) : undefined);

  expect((await run()).ending).toMatchObject({ outcome: 'done', turns: 4 });
  expect(hub.pulls.map(({ branch, state }) => `${branch} ${state}`)).toEqual(
    ['one', 'two', 'three'].map((name) => `donewhen/add-${name} closed`),
  );
  expect(git(remote, 'diff', '--name-only', 'main~2', 'donewhen/add-two')).toBe('TODO.md\nmend\ntwo');
  expect([onRemote('main:TODO.md').match(/\[x\]/g).length, onRemote('donewhen/add-three:theirs')]).toEqual([3, '1']);
});

test('without merge, a checklist is one pull request with a commit for each item', async (context) => {
  const { remote, hub, run } = await onGitHub(context, {
    ...checklist(['one', 'two']),
    turns: ['one', 'two'].map(add),
  });
  expect((await run()).ending.outcome).toBe('done');
  expect(hub.pulls).toMatchObject([{ state: 'open', draft: false }]);
  expect(git(remote, 'log', '--format=%s', hub.pulls[0].branch)).toBe('Add two\nAdd one\nStart');
});

test("continue takes the collaborators' unresolved comments, and keeps what a person added to the description", async (context) => {
  const { hub, maker, run, resume, onRemote } = await onGitHub(context, { turns: [fix(), fix('fixed well\n')] });
  await run();
  hub.pageSize = 1;
  hub.threads.push(thread(true, comment('Resolved')), thread(false, comment('Strange', 'NONE'), comment('Do it well')));
  hub.pulls[0].body += '\nBy a person';

  expect((await resume()).ending).toMatchObject({ outcome: 'done', turns: 1 });
  expect(maker.prompts()[1].match(/Resolved|Strange|ann, on "a.txt:1":\n> Do it well/g)).toEqual([
    'ann, on "a.txt:1":\n> Do it well',
  ]);
  expect([onRemote('work:a.txt'), onRemote('work~:a.txt'), hub.pulls.length]).toEqual(['fixed well', 'fixed', 1]);
  expect(hub.pulls[0].body).toMatch(/ end -->\nBy a person$/);
});

test('checks that skip a draft are waited for again, and a refused merge leaves it ready', async (context) => {
  const { hub, run } = await onGitHub(context, { merge: true });
  hub.checks = (_, pull) => (pull?.draft ? [{ name: 'test', conclusion: 'skipped' }] : GREEN);
  hub.before = (request) => (request.endsWith('/merge') ? [405, { message: 'A review is required.' }] : undefined);
  const { ending } = await run();
  expect([ending.landing.url, hub.pulls[0].draft]).toEqual(['http://github.localhost/acme/shop/pull/100', false]);
  expect([ending.outcome, ending.landing.summary]).toEqual([
    'done',
    expect.stringMatching(/not merged.*A review is required/),
  ]);
});

test.for([
  ['has no checks', [], 'No check ran, so it rests on the local proof, and it is not merged'],
  [
    'is red on the base too',
    [{ name: 'lint', conclusion: 'failure', log: jobLog(failingLog('old')) }],
    'lint fails on main too',
  ],
])('where the repository %s, the run is done and says so', async ([, checks, remark], context) => {
  const { hub, run } = await onGitHub(context, { merge: true });
  hub.checks = () => checks;
  expect((await run()).ending).toMatchObject({
    outcome: 'done',
    turns: 1,
    landing: { summary: expect.stringContaining(remark) },
  });
  expect(hub.pulls).toMatchObject([{ state: 'open', draft: false }]);
});

test('a workflow that is only for other paths is not waited for', async (context) => {
  const files = { '.github/workflows/ci.yml': 'on:\n  pull_request:\n    paths: [src/**]\n' };
  const { hub, run } = await onGitHub(context, { files });
  hub.checks = () => [];
  expect((await run()).ending).toMatchObject({
    outcome: 'done',
    landing: { summary: expect.stringContaining('No check ran') },
  });
});

test('where there are no drafts, the pull request is opened ready, and still waits for its checks', async (context) => {
  const { hub, run, onRemote } = await onGitHub(context, { turns: [fix(), fix('fixed well\n')], merge: true });
  hub.hasDrafts = false;
  hub.checks = (sha) => (onRemote(`${sha}:a.txt`) === 'fixed' ? [{ name: 'test', conclusion: 'failure' }] : GREEN);
  expect((await run()).ending).toMatchObject({ outcome: 'done', turns: 2 });
  expect([hub.pulls.length, onRemote('main:a.txt'), hub.requests.includes('POST graphql')]).toEqual([
    1,
    'fixed well',
    false,
  ]);
});

test('a changed expectation is pushed once it is accepted, and the description names its file alone', async (context) => {
  const other = `${HEADER}test('is there', () => {});\n`;
  const { hub, run, donewhen } = await onGitHub(context, {
    files: { 'sum.js': BROKEN, 'sum.test.js': SUITE.replace('5)', '6)'), 'other.test.js': other },
    done: ['node --test'],
    turns: [
      { write: { 'sum.js': FIXED, 'sum.test.js': SUITE, 'other.test.js': `${other}test('is new', () => {});\n` } },
    ],
    caps: { turns: 1 },
  });
  expect([(await run()).ending.reason, hub.pulls]).toEqual(['test-change', []]);
  expect((await donewhen.json('accept')).ending.outcome).toBe('done');
  expect(hub.pulls[0].body).toContain('**Existing tests that were changed**\n\n- `sum.test.js`\n\n');
});

test('a changed workflow is not pushed until a person accepts it', async (context) => {
  const path = '.github/workflows/ci.yml';
  const { remote, hub, run, donewhen, onRemote } = await onGitHub(context, {
    files: { [path]: 'on: pull_request\n' },
    turns: [fix('fixed\n', { [path]: 'on: push\n' })],
  });
  expect((await run()).ending).toMatchObject({ outcome: 'blocked', reason: 'test-change' });
  expect([git(remote, 'branch'), hub.pulls]).toEqual(['* main', []]);
  expect((await donewhen.json('accept')).ending.outcome).toBe('done');
  expect([onRemote(`work:${path}`), onRemote('work:a.txt')]).toEqual(['on: push', 'fixed']);
});

test("the pre-push hook's complaint goes to the maker", async (context) => {
  const { folder, maker, run, onRemote } = await onGitHub(context, { turns: [fix(), fix('fixed well\n')] });
  writeFiles(folder, { '.git/hooks/pre-push': '#!/bin/sh\ngrep -q well a.txt || { echo "Not well for $1"; exit 1; }' });
  expect((await run()).ending).toMatchObject({ outcome: 'done', turns: 2 });
  expect([maker.prompts()[1], onRemote('work:a.txt')]).toEqual([
    expect.stringContaining('Not well for origin'),
    'fixed well',
  ]);
});

test('the description names flakes and old failures', async (context) => {
  const flaked = JSON.stringify(join(scratchFolder(), 'flaked'));
  const suite = `${HEADER}const fs = require('node:fs');
test('was broken', () => assert.fail());
test('wavers', () => {
  if (fs.existsSync('new.test.js') && !fs.existsSync(${flaked})) assert.fail(fs.writeFileSync(${flaked}, ''));
});`;
  const added = `${HEADER}test('is fixed', () => assert.match(require('node:fs').readFileSync('a.txt', 'utf8'), /fixed/));`;
  const { hub, run } = await onGitHub(context, {
    files: { 'old.test.js': suite },
    done: [{ unbroken: 'node --test' }],
    turns: [fix('fixed\n', { 'new.test.js': added })],
  });
  expect((await run('--goal', 'Fix the text')).ending).toMatchObject({ outcome: 'done', turns: 1 });
  expect(hub.pulls[0].body).toMatch(/run again\*\*\n\n- `wavers`\n\n.*still fail\*\*\n\n- `was broken`/);
});
