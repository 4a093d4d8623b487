// Installs the pinned tools of test/tools/ into .tools/: those named, or else all of them side by side.
import { execaNode } from 'execa';
import { setUpAcpAgents, setUpAgents } from '../test/support/agents.js';
import { installEditor } from '../test/support/editor.js';
import { setUpGitHub } from '../test/support/github/description.js';
import { setUpReleases } from '../test/support/releases.js';
import { setUpRunners } from '../test/support/runners.js';

const INSTALLS = {
  agents: setUpAgents,
  acp: setUpAcpAgents,
  runners: setUpRunners,
  releases: setUpReleases,
  github: setUpGitHub,
  ...(process.platform === 'linux' && { editor: installEditor }),
};

const [script, ...named] = process.argv.slice(1);
if (named.length > 0) {
  for (const name of named) INSTALLS[name]();
} else {
  const options = { stdio: 'inherit', reject: false };
  const results = await Promise.all(Object.keys(INSTALLS).map((name) => execaNode(script, [name], options)));
  process.exitCode = results.some(({ failed }) => failed) ? 1 : 0;
}
