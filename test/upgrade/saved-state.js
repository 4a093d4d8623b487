// A state folder and its projects as one JSON file: by path, a file's text, `{ base64 }`, or `null` for an empty folder.
// Their place, and the names that are hashed from it, are kept as markers, so that they can be laid out again anywhere.

import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { donewhenIn, scratchEnv } from '../support/cli.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';

export const PROJECTS = ['restored', 'refused', 'stopped'];
export const FIXTURE = new URL('fixtures/state-1.0.json', import.meta.url);

/** Every loop's maker is this command, so that the saved loops name no path and each test can bring its own. */
export const MAKER = 'sh -c "$MAKER"';

export function saveFolder(place, printed) {
  const files = readdirSync(place, { recursive: true }).flatMap((path) => {
    const file = join(place, path);
    if (statSync(file).isDirectory()) return readdirSync(file).length === 0 ? [[path, null]] : [];
    const bytes = readFileSync(file);
    return [[path, isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : { base64: bytes.toString('base64') }]];
  });
  const json = JSON.stringify({ savedAt: new Date(), printed, files: Object.fromEntries(files) }, null, 1);
  return markersFor(place).reduce((text, [marker, value]) => text.replaceAll(value, marker), `${json}\n`);
}

/**
 * Lays the fixture out afresh, with its times moved up to now so that nothing is pruned for its age. It gives the
 * command line in one project, with `printed`: what the release printed there.
 */
export function savedProject(name, maker = 'true') {
  const place = scratchFolder();
  const saved = readFileSync(FIXTURE, 'utf8');
  const age = Date.now() - Date.parse(JSON.parse(saved).savedAt);
  const json = markersFor(place)
    .reduce((text, [marker, value]) => text.replaceAll(marker, value), saved)
    .replace(/\d{4}-\d\d-\d\dT[\d:.]{12}Z/g, (time) => new Date(Date.parse(time) + age).toISOString());
  const { printed, files } = JSON.parse(json);
  for (const [path, content] of Object.entries(files)) {
    if (content === null) mkdirSync(join(place, path), { recursive: true });
    else writeFiles(place, { [path]: content.base64 ? Buffer.from(content.base64, 'base64') : content });
  }
  const env = scratchEnv({ DONEWHEN_HOME: join(place, 'state'), MAKER: maker });
  return Object.assign(donewhenIn(join(place, name), env), { printed: printed[name] });
}

/** The hash is the release's, written out here so that a change to today's cannot go unseen. */
function markersFor(place) {
  const hashed = (path) => `${basename(path)}-${createHash('sha256').update(path).digest('hex').slice(0, 16)}`;
  return [['<place>', place], ...PROJECTS.map((name) => [`<${name}>`, hashed(join(place, name))])];
}
