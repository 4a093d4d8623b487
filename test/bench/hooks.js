// How long a guarded conversation waits for Donewhen when the agent edits nothing.
import { donewhenIn } from '../support/cli.js';
import { readText, writeFiles } from '../support/scratch.js';
import { generatedRepository, round, timeProgram } from './measure.js';

const rows = {};
for (const files of [1000, 10_000]) {
  const donewhen = donewhenIn(generatedRepository(files));
  const { folder, env } = donewhen;
  writeFiles(folder, { '.donewhen/green.yaml': 'done: [test -d src]\n' });
  await donewhen('hook', 'enable', 'green', '--agent', 'claude');
  const { hooks } = JSON.parse(readText(env.HOME, '.claude/settings.json'));
  const input = JSON.stringify({ session_id: 'a', cwd: folder });
  const time = ([{ hooks: entries }]) => timeProgram(['sh', '-c', entries[0].command], { cwd: folder, env, input });
  rows[files] = Object.fromEntries(Object.entries(hooks).map(([event, entry]) => [event, round(time(entry))]));
}
console.log("The hook of a guarded conversation with no edits, by the project's files (median ms)");
console.table(rows);
