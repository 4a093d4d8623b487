import type { Reporter } from '../conversation.ts';
import { createTail } from '../invocation/tail.ts';
import { amountAt, parseJson, valueAt } from '../json.ts';

const MESSAGE_BYTES = 64 * 1024;
const SHOWN_BYTES = 1024 * 1024;
const COST_KEY = '"costUsd"';
const NEWLINE = 10;

/**
 * Takes the cost lines out of a command's stdout, shows the start of the rest and keeps its end as the message.
 * It works on whole chunks, because splitting a flood of short lines would take minutes.
 */
export function readCommandOutput(report: Reporter): { add(chunk: Buffer): void; end(): string } {
  const message = createTail(MESSAGE_BYTES);
  let unfinished: Buffer = Buffer.alloc(0);
  let shown = 0;
  let spent = -1;

  const isOnlyCost = (line: string) => {
    const value = line.includes(COST_KEY) ? parseJson(line.trim()) : undefined;
    const costUsd = amountAt(value, 'costUsd');
    if (costUsd === undefined) return false;
    // Money once spent stays spent, whatever a later line says.
    if (costUsd > spent) report.spent(costUsd);
    spent = Math.max(spent, costUsd);
    return valueAt(value, 'pass') === undefined;
  };

  const withoutCostLines = (block: Buffer) => {
    const lines = block.toString().split(/(?<=\n)/);
    return Buffer.from(lines.filter((line) => !isOnlyCost(line)).join(''));
  };

  const take = (block: Buffer) => {
    const text = block.includes(COST_KEY) ? withoutCostLines(block) : block;
    if (text.length === 0) return;
    message.add(text);
    if (shown >= SHOWN_BYTES) return;
    shown += text.length;
    report.printed(text.toString().replace(/\r?\n$/, ''));
    if (shown >= SHOWN_BYTES) report.printed('(The rest of the output is not shown.)');
  };

  return {
    add(chunk) {
      const data = unfinished.length > 0 ? Buffer.concat([unfinished, chunk]) : chunk;
      const lineEnd = data.lastIndexOf(NEWLINE) + 1;
      const whole = data.length - lineEnd > MESSAGE_BYTES ? data.length : lineEnd;
      take(data.subarray(0, whole));
      unfinished = data.subarray(whole);
    },
    end() {
      take(unfinished);
      return message.text();
    },
  };
}
