import { type ProblemReport, problem, toReport } from '../problem-report.ts';

const ERROR = /^(?:(\S.*?)(?:\((\d+),\d+\):|:(\d+):\d+ -) )?error (TS\d+): (.*)$/;
/** The parser's errors and those in the options, after which tsc checks no types. Later 1000s are the checker's. */
const STOPS_THE_CHECK =
  /^TS(?:10(?:0\d|1[0-2]|68)|11(?:09|10|2[4-8]|3\d|4[0-6]|6[01]|8[05])|138[12]|143[4-9]|1472|5\d{3}|6053|1700[28]|1800[23]|2688)$/;

export function readTsc(lines: string[]): ProblemReport | null {
  const problems = lines.flatMap((text) => {
    const [, file, plain, pretty, code, message = ''] = text.includes('error TS') ? (ERROR.exec(text) ?? []) : [];
    return code ? [problem(code, message, file, plain ?? pretty)] : [];
  });
  return toReport(
    'tsc',
    problems,
    undefined,
    problems.some(({ name }) => STOPS_THE_CHECK.test(name)),
  );
}
