import { type Diagnosis, diagnose } from '../../core/features/doctor.ts';
import { marked } from '../../core/present/terminal/style.ts';
import { printJson, printLines, style } from '../output.ts';
import { folder } from '../place.ts';

const MARKS = { ok: ['green', '✓'], absent: ['dim', '-'], problem: ['red', '✗'] } as const;

export async function doctor({ json }: { json?: boolean }): Promise<number> {
  const { findings, agents } = await diagnose(folder);
  const ready = findings.every(({ status }) => status !== 'problem');
  if (json) printJson({ ready, findings, agents });
  else printLines([...findings.flatMap(linesFor), '', style.paint('bold', ready ? 'Ready to run' : 'Not ready')]);
  return ready ? 0 : 1;
}

function linesFor({ name, status, detail, advice }: Diagnosis): string[] {
  const [tone, mark] = MARKS[status];
  return marked(style, tone, mark, `${name}: ${detail}${advice ? `\n${advice}` : ''}`);
}
