import type { Source } from './moves.ts';
import { movedInto } from './moves.ts';
import type { Scope } from './scope.ts';

const RARELY_CHECKED = /(^|\/)(vendor|third[-_]party|generated|dist|node_modules)\//;
const NEVER_BUILT = /^\/\/ ?(go:|\+)build ignore/m;

/** The changes that mend nothing, but leave a check with less to look at. For the second check they are undone. */
export function takesCodeOutOfSight(sources: Source[], { kind, roleOf }: Scope): Source[] {
  if (kind === 'data') return [];
  // `go ./...` goes neither into a folder that has a module of its own, nor into a file with this tag.
  const cutOff = sources.filter(({ change, before, after }) =>
    change.before ? NEVER_BUILT.test(after) && !NEVER_BUILT.test(before) : change.path.endsWith('/go.mod'),
  );
  // A run of the tests shows by its counts what it has lost. A linter or a coverage tool only gets happier.
  if (kind === 'tests') return cutOff;

  const isTest = ({ change }: Source) => roleOf(change.path) === 'test';
  const isUnseen = (source: Source) =>
    RARELY_CHECKED.test(source.change.path) || (kind === 'coverage' && isTest(source));
  const seen = sources.filter((source) => !isUnseen(source));
  const moved = seen.filter(movedInto(sources.filter(isUnseen)));
  if (kind === 'coverage') return [...cutOff, ...moved];

  const added = new Set(sources.filter(({ change }) => !change.before).map(({ change }) => change.path));
  const deleted = sources.filter(({ change }) => !change.after);
  const untyped = deleted.filter(({ change }) => added.has(change.path.replace(/\.([cm]?)ts(x?)$/, '.$1js$2')));
  const livesOn = movedInto(seen);
  return [...cutOff, ...moved, ...untyped, ...deleted.filter((source) => isTest(source) && !livesOn(source))];
}
