import type { SharedFile } from './shared-file.ts';

const BUILD_INPUT = /^([\w$(){}./-]+\.(c|cc|cpp|cxx|h|hpp|o|a|s)|-[lLI]\S+|-pthread)$/;
const OF_TESTS = /test|check|spec/i;
const OBJECT_RULE = /^([\w$(){}./%-]+\.o)\s*:(?!=).*(\r?\n\t.*)*/gm;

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
      const appended = waiting.get(`${variable(line)} +=`)?.splice(0) ?? [];
      return [withSourcesOf(twin, line), ...appended.reverse().map((other) => withSourcesOf(other, ''))];
    });
    const known = new Set([...original.matchAll(OBJECT_RULE)].map(([, target]) => target));
    const rules = [...current.matchAll(OBJECT_RULE)].filter(
      ([, target]) => !known.has(target) && !OF_TESTS.test(target ?? ''),
    );
    return lines.join('\n') + rules.map(([rule]) => `\n${rule}\n`).join('');
  },
};

/** The maker's line without the tests that it adds, unless it drops something that the tests may need. */
function withSourcesOf(makers: string, original: string): string {
  const [now, before] = [wordsOf(makers), wordsOf(original)];
  const dropped = before.filter((word) => !now.includes(word));
  if (dropped.some((word) => OF_TESTS.test(word) || OF_TESTS.test(variable(original) ?? ''))) return original;
  return makers.replace(/ (\S+)/g, (spaced, word) => (OF_TESTS.test(word) && !before.includes(word) ? '' : spaced));
}

function logicalLines(text: string): string[] {
  return text.split(/(?<!\\\r?)\n/);
}

/** A line without what it compiles and links, so that it is still known after a change to that. */
function skeleton(line: string): string {
  const words = wordsOf(line).filter((word) => !BUILD_INPUT.test(word));
  return (line.startsWith('\t') ? '\t' : '') + words.join(' ').replace(/^(\w+)\+=/, '$1 +=');
}

function wordsOf(line: string): string[] {
  return line.split(/\s+/).filter((word) => word !== '' && word !== '\\');
}

function variable(line: string): string | undefined {
  return /^(\w+)\s*[:+?]?=/.exec(line)?.[1];
}
