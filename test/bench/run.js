// `npm run bench` runs every benchmark; `npm run bench -- turns verbs` runs those. They need bash 5 and Linux's /proc.
// A benchmark's own arguments follow a colon, as in `suites:four-turns,pytest`.
import { cpus, totalmem } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { projectRoot } from '../support/tools.js';

const ALL = [
  'suites',
  'turns',
  'copies',
  'parallel',
  'outcomes',
  'limits',
  'verbs',
  'hooks',
  'loop-files',
  'editor',
  'report',
];
const names = process.argv.length > 2 ? process.argv.slice(2) : ALL;
const unknown = names.find((name) => !ALL.includes(name.split(':')[0]));
if (unknown) throw new Error(`There is no benchmark called ${unknown}. There are: ${ALL.join(', ')}.`);

const node = (file, args = []) =>
  execa(process.execPath, [join(projectRoot, file), ...args], { cwd: projectRoot, stdio: 'inherit' });
await node('esbuild.js');
console.log(`${cpus().length} x ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.version}`);
for (const [name, ...args] of names.map((each) => each.split(/[:,]/))) {
  console.log();
  await node(`test/bench/${name}.js`, args);
}
