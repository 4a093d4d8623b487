import { clip } from '../model/format.ts';
import { outerLines } from './lines.ts';

const MOST_LINES = 30;
const FROM_FIRST_ERROR = 18;
const LINE_LENGTH = 240;
const TROUBLE = /(?:error|exception)\b|\b(?:fail(?:ed|ure|s)?|fatal|panic(?:ked)?|traceback|not ok|cannot)\b|[✖✗×]/i;
const NO_TROUBLE = /\b(?:0|no) (?:errors?|fail)|^\s*(?:[✓✔>$]|ok |PASS)/i;
const CHATTER =
  /^(?:\S+ \S+: )?\s*(?:at .*(?:node:|node_modules)|ok \d+ |[✓✔] |--- PASS: |=== RUN )|^npm (?:notice|(?:error|ERR!) A complete log)|^make\S* (?:Entering|Leaving) dir/;

/** The telling lines of a failed command: the first error, which is most often the cause, and the end. */
export function excerpt(output: string): string {
  const lines = outerLines(output).filter((line, index, all) => line && line !== all[index - 1] && !CHATTER.test(line));
  return choose(lines)
    .map((line) => clip(line, LINE_LENGTH))
    .join('\n');
}

function choose(lines: string[]): string[] {
  if (lines.length <= MOST_LINES) return lines;
  const first = lines.findIndex((line) => TROUBLE.test(line) && !NO_TROUBLE.test(line));
  const from = Math.max(0, first - 2);
  if (first < 0 || from >= lines.length - MOST_LINES) return ['…', ...lines.slice(-MOST_LINES)];
  const cause = lines.slice(from, from + FROM_FIRST_ERROR);
  return [...(from > 0 ? ['…'] : []), ...cause, '…', ...lines.slice(FROM_FIRST_ERROR - MOST_LINES)];
}
