import { useMemo } from 'preact/hooks';
import { clip } from '../../core/model/format.ts';
import { revealControls } from '../../core/model/readable.ts';
import { markEdits } from './edits.ts';
import { highlightRows, type Token } from './highlight.ts';
import type { Row } from './parse.ts';

export function Rows({ rows, path }: { rows: Row[]; path: string }) {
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
