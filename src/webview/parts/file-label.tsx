import type { FileChange } from '../../core/model/changes.ts';
import { revealControls } from '../../core/model/readable.ts';

export function StatusLetter({ status }: Pick<FileChange, 'status'>) {
  return (
    <span class={`letter ${status}`} role="img" aria-label={status} title={status}>
      {status.charAt(0).toUpperCase()}
    </span>
  );
}

export function FileName({ path, from }: Pick<FileChange, 'path' | 'from'>) {
  return <span class="file-name">{revealControls(from ? `${from} → ${path}` : path)}</span>;
}

export function LineCounts({ added, removed }: Pick<FileChange, 'added' | 'removed'>) {
  if (added === null) return <span class="counts muted">binary</span>;
  return (
    <span class="counts">
      {added > 0 && <span class="added">+{added}</span>} {!!removed && <span class="deleted">−{removed}</span>}
    </span>
  );
}
