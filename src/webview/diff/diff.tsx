import { useMemo } from 'preact/hooks';
import { plural } from '../../core/model/format.ts';
import type { Details } from '../../core/model/page.ts';
import type { Span } from '../../core/model/spans.ts';
import { Loaded } from '../parts/loaded.tsx';
import { FEW_ROWS } from '../parts/windowed.tsx';
import { type DiffPlace, FileDiff, FileLines } from './file-diff.tsx';
import { type FilePatch, parseFiles } from './parse.ts';

const MOST_FILES = 500;

/** What changed between two snapshots. */
export function Diff({ span, place }: { span: Span; place: DiffPlace }) {
  return (
    <Loaded<'diff'> request={{ kind: 'diff', ...span }}>
      {(diff) => <LoadedDiff diff={diff} span={span} place={place} />}
    </Loaded>
  );
}

/** All that the maker changed in the originals: a finding's own patch is cut to the size of a prompt. */
export function TestChanges({ spans, id }: { spans: Span[]; id: string }) {
  return (
    <div class="diff">
      {spans.map((span) => (
        <Diff key={span.from} span={span} place={{ id: `${id}:${span.from}` }} />
      ))}
    </div>
  );
}

/** One huge file can use up a patch's room. It and the files after it are then listed closed, and load one by one. */
function LoadedDiff({ diff, span, place }: { diff: Details['diff']; span: Span; place: DiffPlace }) {
  const { whole, rest, unlisted } = useMemo(() => {
    const whole = parseFiles(diff.patch)
      .slice(0, diff.truncated ? -1 : undefined)
      .slice(0, MOST_FILES);
    const paths = new Set(whole.map((file) => file.path));
    const rest = diff.changes.files.filter((file) => !paths.has(file.path));
    return { whole, rest, unlisted: diff.changes.count - paths.size - rest.length };
  }, [diff]);
  return (
    <div class="diff">
      {drawFiles(whole, place)}
      {rest.map((file) => (
        <FileDiff key={file.path} file={file} place={place} startsOpen={false}>
          <Loaded<'diff'> request={{ kind: 'diff', ...span, path: file.path }}>{(one) => <OneFile {...one} />}</Loaded>
        </FileDiff>
      ))}
      {unlisted > 0 && <p class="empty">And {plural(unlisted, 'more file')}.</p>}
    </div>
  );
}

function OneFile({ patch, truncated }: Details['diff']) {
  const [file] = useMemo(() => parseFiles(patch), [patch]);
  return (
    <>
      {file && (file.rows.length > 0 || !truncated) && <FileLines file={file} />}
      {truncated && <p class="empty">The rest of this file is too large to show here.</p>}
    </>
  );
}

function drawFiles(files: FilePatch[], place: DiffPlace) {
  const drawAll = files.reduce((sum, { rows }) => sum + rows.length, 0) <= FEW_ROWS;
  return files.map((file) => (
    <FileDiff key={`${file.status}:${file.path}`} file={file} place={place} startsOpen>
      <FileLines file={file} drawAll={drawAll} />
    </FileDiff>
  ));
}
