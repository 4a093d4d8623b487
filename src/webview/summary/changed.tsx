import type { Changes, FileChange } from '../../core/model/changes.ts';
import { listSome } from '../../core/model/format.ts';
import { describeChanges } from '../../core/model/report.ts';
import { spanOf } from '../../core/model/spans.ts';
import type { RunState } from '../../core/model/state.ts';
import { Link } from '../parts/action.tsx';
import { FileName, LineCounts, StatusLetter } from '../parts/file-label.tsx';
import { FoldedList, Section } from '../parts/layout.tsx';
import { Loaded } from '../parts/loaded.tsx';

export function Changed({ state }: { state: RunState }) {
  const { info, ending, theirs, inherited } = state;
  const earlier = 'an unfinished run';
  // An ending counts its own run's changes alone, so those of a longer job are loaded.
  const changes = state.job ? undefined : ending?.changes;
  const span = spanOf(state);
  const notYet = state.attempts ? 'Nothing yet: each attempt works in its own copy.' : 'Nothing yet.';
  return (
    <Section title="What changed" aside={!!changes?.count && describeChanges(changes)}>
      {changes?.count ? (
        <Files changes={changes} theirs={theirs} />
      ) : !changes && span && span.from !== span.to ? (
        <Loaded<'diff'> request={{ kind: 'diff', ...span }}>
          {(diff) => <Files changes={diff.changes} theirs={theirs} />}
        </Loaded>
      ) : (
        <p class="muted">{!ending ? notYet : changes ? 'No files changed.' : 'No change was recorded.'}</p>
      )}
      {inherited.length > 0 && !state.job && (
        <p class="muted aside">
          Inherited from {info.continues ? <Link does={{ action: 'open-previous' }}>{earlier}</Link> : earlier}:{' '}
          {listSome(inherited)}.
        </p>
      )}
    </Section>
  );
}

/** The maker's files come first, since the person knows their own. */
function Files({ changes, theirs }: { changes: Changes; theirs: string[] }) {
  const isTheirs = ({ path }: FileChange) => theirs.includes(path);
  const files = changes.files.toSorted((a, b) => Number(isTheirs(a)) - Number(isTheirs(b)));
  return (
    <FoldedList class="files" items={files} most={6} total={changes.count}>
      {(file) => (
        <>
          <StatusLetter status={file.status} />
          <Link does={{ action: 'open-changes', path: file.path }}>
            <FileName {...file} />
          </Link>
          {isTheirs(file) && (
            <span class="tag" title="You saved it during the run">
              yours
            </span>
          )}
          <LineCounts {...file} />
        </>
      )}
    </FoldedList>
  );
}
