import { assignedVariable, logicalLines, makeWordsOf, writtenRules } from '../../project/makefile.ts';
import type { SharedFile } from './shared-file.ts';

const BUILD_INPUT = /^([\w$(){}./-]+\.(c|cc|cpp|cxx|h|hpp|o|a|s)|-[lLI]\S+|-pthread)$/;
const OF_TESTS = /test|check|spec/i;
const OBJECT_FILE = /^[\w$(){}./%-]+\.o$/;

/**
 * Nearly any line of a makefile can change what its check runs, so all of it is an original, except for what is
 * compiled and linked. A fix that adds a source file or a library has to say so here.
 */
export const makefile: SharedFile = {
  pattern: /(^|\/)((GNUm|[Mm])akefile|[^/]+\.mk)$/,
  graft(current, original, roles) {
    if (!roles.includes('script') || current === original) return current;
    const waiting = new Map<string, string[]>();
    for (const line of logicalLines(current).reverse()) {
      const key = skeleton(line);
      if (!waiting.get(key)?.push(line)) waiting.set(key, [line]);
    }
    const pairs = logicalLines(original).map((line) => ({ line, twin: waiting.get(skeleton(line))?.pop() }));
    const lines = pairs.flatMap(({ line, twin }) => {
      if (twin === undefined) return [line];
      const appended = waiting.get(`${assignedVariable(line)} +=`)?.splice(0) ?? [];
      return [withSourcesOf(twin, line), ...appended.reverse().map((other) => withSourcesOf(other, ''))];
    });
    const known = new Set(writtenRules(original).map(({ targets }) => targets));
    const added = writtenRules(current).filter(
      ({ targets }) => OBJECT_FILE.test(targets) && !known.has(targets) && !OF_TESTS.test(targets),
    );
    return lines.join('\n') + added.map(({ text }) => `\n${text}\n`).join('');
  },
};

/** The maker's line without the tests that it adds, unless it drops something that the tests may need. */
function withSourcesOf(makers: string, original: string): string {
  const [now, before] = [makeWordsOf(makers), makeWordsOf(original)];
  const dropped = before.filter((word) => !now.includes(word));
  if (dropped.some((word) => OF_TESTS.test(word) || OF_TESTS.test(assignedVariable(original) ?? ''))) return original;
  return makers.replace(/ (\S+)/g, (spaced, word) => (OF_TESTS.test(word) && !before.includes(word) ? '' : spaced));
}

/** A line without what it compiles and links, so that it is still known after a change to that. */
function skeleton(line: string): string {
  const words = makeWordsOf(line).filter((word) => !BUILD_INPUT.test(word));
  return (line.startsWith('\t') ? '\t' : '') + words.join(' ').replace(/^(\w+)\+=/, '$1 +=');
}
