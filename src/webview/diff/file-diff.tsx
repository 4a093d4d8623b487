import type { ComponentChildren } from 'preact';
import type { FileChange } from '../../core/model/changes.ts';
import { Action } from '../parts/action.tsx';
import { Disclosure } from '../parts/disclosure.tsx';
import { FileName, LineCounts, StatusLetter } from '../parts/file-label.tsx';
import { Windowed } from '../parts/windowed.tsx';
import type { FilePatch } from './parse.ts';
import { Rows } from './rows.tsx';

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
