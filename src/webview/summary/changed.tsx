import type { Changes } from '../../core/model/changes.ts';
import { listSome } from '../../core/model/format.ts';
import { describeChanges, spanOf } from '../../core/model/report.ts';
import type { RunState } from '../../core/model/state.ts';
import { Link } from '../parts/action.tsx';
import { FileName, LineCounts, StatusLetter } from '../parts/file-label.tsx';
import { Loaded } from '../parts/loaded.tsx';
import { Section } from '../parts/section.tsx';
import { Some } from '../parts/some.tsx';

export function Changed({ state }: { state: RunState }) {
  const { ending, theirs, inherited } = state;
  const changes = ending?.changes;
  const span = spanOf(state);
  return (
    <Section title="What changed" aside={!!changes?.count && describeChanges(changes)}>
      {changes?.count ? (
        <Files changes={changes} theirs={theirs} />
      ) : !changes && span && span.from !== span.to ? (
        <Loaded<'diff'> request={{ kind: 'diff', ...span }}>
          {(diff) => <Files changes={diff.changes} theirs={theirs} />}
        </Loaded>
      ) : (
        <p class="muted">{!ending ? 'Nothing yet.' : changes ? 'No files changed.' : 'No change was recorded.'}</p>
      )}
      {theirs.length > 0 && <p class="muted aside">You saved {listSome(theirs)} during the run.</p>}
      {inherited.length > 0 && <p class="muted aside">Inherited from an unfinished run: {listSome(inherited)}.</p>}
    </Section>
  );
}

function Files({ changes, theirs }: { changes: Changes; theirs: string[] }) {
  return (
    <Some class="files" items={changes.files} most={6} total={changes.count}>
      {(file) => (
        <>
          <StatusLetter status={file.status} />
          <Link does={{ action: 'open-changes', path: file.path }}>
            <FileName {...file} />
          </Link>
          {theirs.includes(file.path) && <span class="tag">yours</span>}
          <LineCounts {...file} />
        </>
      )}
    </Some>
  );
}
