import picomatch from 'picomatch';
import { code, expected, Mistake } from './mistake.ts';
import { notation } from './words.ts';

const LONGEST = 1000;

export const parseGlob = notation((glob) => {
  if (glob.length > LONGEST) return new Mistake(`must be a glob of at most ${LONGEST} characters.`);
  if (/^!(?!\()/.test(glob)) {
    return new Mistake('cannot start with `!`. `protect` adds to the originals, and `editable` takes out of them.');
  }
  if (/^(?:\/|~\/|[a-z]:[\\/])/i.test(glob)) return expected('relative to the workspace folder', glob);
  if (/\\[\w*.]/.test(glob)) return expected('written with forward slashes', glob, glob.replaceAll('\\', '/'));
  try {
    picomatch.makeRe(glob, { strictBrackets: true, debug: true });
    return glob;
  } catch {
    return new Mistake(`is not a valid glob: ${code(glob)}. Close its brackets, or put \\ before a literal one.`);
  }
});
