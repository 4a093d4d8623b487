import { putOnGitHub } from '../../../support/github/remote.js';
import { git } from '../../../support/scratch.js';
import { scriptedLoop } from '../../../support/scripted-loop.js';
import { needs } from '../../../support/toolchains.js';

export const fix = (text = 'fixed\n', more = {}) => ({ write: { 'a.txt': text, ...more } });
export const GREEN = [{ name: 'test', conclusion: 'success' }];

/** A loop with `land: pr` in a repository on GitHub. The short cap on CI makes for quick polls. */
export async function onGitHub(context, { files, caps, ...loop } = {}) {
  needs(context, 'gh');
  const project = scriptedLoop({
    files: { 'a.txt': 'old\n', ...files },
    done: ['grep -q fixed a.txt'],
    turns: [fix()],
    land: 'pr',
    branch: 'work',
    caps: { ci: '5s', ...caps },
    ...loop,
  });
  const github = await putOnGitHub(project.folder);
  Object.assign(project.donewhen.env, github.hub.env);
  context.onTestFinished(() => {
    github.hub.close();
    if (github.hub.faults.length > 0) throw new Error(github.hub.faults.join('\n'));
  });
  return {
    ...project,
    ...github,
    resume: (...flags) => project.donewhen.json('continue', ...flags),
    onRemote: (what) => git(github.remote, 'show', what),
  };
}

/** A job's log as GitHub Actions keeps it. */
export function jobLog(lines) {
  const all = [
    '##[group]Run npm test',
    '##[endgroup]',
    ...lines,
    '##[error]Process completed with exit code 1.',
    'Post job cleanup.',
  ];
  return all.map((line) => `2027-01-01T00:00:00.0000000Z ${line}\n`).join('');
}

export function failingLog(...names) {
  const points = names.map((name, at) => `\x1b[31mnot ok ${at + 1} - ${name}\x1b[0m`);
  return ['TAP version 13', ...points, `1..${names.length}`];
}
