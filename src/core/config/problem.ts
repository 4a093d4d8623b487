/** Enough to work on. It also keeps a file of nothing but faults from taking long. */
export const MOST_PROBLEMS = 50;

/** Offsets into the text of a loop file. */
export interface TextRange {
  start: number;
  end: number;
}

/** Text to put in place of a span. */
export interface Fix extends TextRange {
  title: string;
  text: string;
}

export interface Problem extends TextRange {
  message: string;
  /** An error keeps the loop from running. Advice does not. */
  severity: 'error' | 'advice';
  /** Both count from 1. */
  line: number;
  column: number;
  fix?: Fix;
}

/** A problem before it has been given its severity, line and column. */
export type UnplacedProblem = TextRange & { message: string; fix?: Fix | undefined };

export function describeProblem(file: string, { line, column, message }: Problem): string {
  return `${file}:${line}:${column}: ${message}`;
}
