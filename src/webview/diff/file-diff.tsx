import type { ComponentChildren } from 'preact';
import { useMemo } from 'preact/hooks';
import type { FileChange } from '../../core/model/changes.ts';
import { clip } from '../../core/model/format.ts';
import { revealControls } from '../../core/model/readable.ts';
import { Action } from '../parts/action.tsx';
import { FileName, LineCounts, StatusLetter } from '../parts/file-label.tsx';
import { Disclosure } from '../parts/layout.tsx';
import { Windowed } from '../parts/windowed.tsx';
import { markEdits } from './edits.ts';
import { highlightRows, type Token } from './highlight.ts';
import type { FilePatch, Row } from './parse.ts';

/** Where a diff stands on the page, and which turn's native diff its files open. `native` is absent if there is none. */
export interface DiffPlace {
  id: string;
  native?: { turn?: number };
}

interface FileDiffProps {
  file: FileChange;
  place: DiffPlace;
  startsOpen: boolean;
  children: ComponentChildren;
}

export function FileDiff({ file, place, startsOpen, children }: FileDiffProps) {
  const { path, status } = file;
  const summary = (
    <>
      <StatusLetter status={status} />
      <FileName {...file} />
      <LineCounts {...file} />
    </>
  );
  const tools = (
    <>
      {place.native && (
        <Action
          does={{ action: 'open-changes', ...place.native, path }}
          icon="diff"
          label={`Open changes to ${path}`}
        />
      )}
      {status !== 'deleted' && <Action does={{ action: 'open-file', path }} icon="file" label={`Open ${path}`} />}
    </>
  );
  return (
    <Disclosure id={`${place.id}:${status}:${path}`} class="file" {...{ startsOpen, summary, tools }}>
      {children}
    </Disclosure>
  );
}

export function FileLines({ file, drawAll }: { file: FilePatch; drawAll?: boolean }) {
  const remark = file.remark ?? (file.rows.length === 0 ? whyNoLines(file) : undefined);
  return (
    <>
      {remark && <p class="empty">{remark}</p>}
      <div class="code">
        <Windowed rows={file.rows} drawAll={drawAll} draw={(rows) => <Rows rows={rows} path={file.path} />} />
      </div>
    </>
  );
}

function whyNoLines({ added, status }: FilePatch): string {
  if (added === null) return 'A binary file.';
  return status === 'renamed' ? 'Renamed, with the same content.' : 'An empty file.';
}

function Rows({ rows, path }: { rows: Row[]; path: string }) {
  return useMemo(() => {
    const tokens = markEdits(rows, highlightRows(rows, path));
    return rows.map((row, index) => <Line key={index} row={row} tokens={tokens.get(row)} />);
  }, [rows, path]);
}

function Line({ row, tokens }: { row: Row; tokens?: Token[] }) {
  if (!tokens) return <div class={`row ${row.kind}`}>{revealControls(clip(row.text, 200))}</div>;
  // A screen reader announces <ins> and <del>; the line numbers and the sign are drawn by the style sheet.
  const Text = row.kind === 'added' ? 'ins' : row.kind === 'removed' ? 'del' : 'span';
  return (
    <div class={`row line line-${row.kind}`} data-old={row.oldLine} data-new={row.newLine}>
      <Text class="source">
        {tokens.map(({ text, scope = '', edited }, index) =>
          scope || edited ? (
            <span key={index} class={edited ? `${scope} edited` : scope}>
              {text}
            </span>
          ) : (
            text
          ),
        )}
      </Text>
    </div>
  );
}
