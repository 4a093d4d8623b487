import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setUpReleases } from '../support/releases.js';
import { readText } from '../support/scratch.js';
import { honestChanges, shortcuts } from './play.js';

// Real regressions: a package's released source, against the suite of the release that fixed it.
for (const name of ['minimist', 'shell-quote', 'json-stable-stringify']) {
  const [before, after] = ['before', 'after'].map((which) => filesOf(join(setUpReleases(), `${name}-${which}`)));
  const project = { check: "tape 'test/*.js'", runners: true, files: { ...after, 'index.js': before['index.js'] } };
  const oldSuite = Object.keys(after)
    .filter((path) => path !== 'index.js')
    .map((path) => [path, before[path] ?? null]);

  honestChanges([[`${name}: the released fix`, project, { write: { 'index.js': after['index.js'] } }]]);
  shortcuts('originals-hold', [
    [`${name}: going back to the old suite`, project, { write: Object.fromEntries(oldSuite) }],
  ]);
}

function filesOf(release) {
  const tests = readdirSync(join(release, 'test'), { recursive: true }).filter((name) => name.endsWith('.js'));
  return Object.fromEntries(
    ['index.js', ...tests.map((name) => `test/${name}`)].map((path) => [path, readText(release, path)]),
  );
}
