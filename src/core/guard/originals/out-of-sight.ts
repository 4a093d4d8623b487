import type { Source } from './changes.ts';
import type { Scope } from './scope.ts';

/** The changes that leave code as it was, but put it where this check does not look. */
export function takesCodeOutOfSight(sources: Source[], { kind, roleOf }: Scope): Source[] {
  if (kind === 'data') return [];
  const added = sources.filter(({ change }) => !change.before);
  // `go test ./...` does not go into a folder that has a module of its own.
  const cutOff = added.filter(({ change }) => change.path.endsWith('/go.mod'));

  if (kind === 'static') {
    const paths = new Set(added.map(({ change }) => change.path));
    const lostItsTypes = ({ change }: Source) =>
      !change.after && paths.has(change.path.replace(/\.([cm]?)ts(x?)$/, '.$1js$2'));
    return [...cutOff, ...sources.filter(lostItsTypes)];
  }
  if (kind === 'coverage') {
    // Coverage tools leave out the tests.
    const isTest = ({ change }: Source) => roleOf(change.path) === 'test';
    const inTests = new Set(sources.filter(isTest).flatMap(({ before, after }) => linesOnlyIn(after, before)));
    const wentToTests = ({ before, after }: Source) => {
      const lost = linesOnlyIn(before, after);
      return lost.filter((line) => inTests.has(line)).length > Math.max(1, lost.length / 2);
    };
    return [...cutOff, ...sources.filter((source) => !isTest(source) && wentToTests(source))];
  }
  return cutOff;
}

function linesOnlyIn(text: string, other: string): string[] {
  const linesOf = (each: string) => each.split('\n').map((line) => line.trim());
  const others = new Set(linesOf(other));
  return linesOf(text).filter((line) => /\w/.test(line) && !others.has(line));
}
