export type ConditionKind =
  'run' | 'unbroken' | 'regression' | 'coverage' | 'number' | 'file' | 'http' | 'checklist' | 'judge' | 'signal';

/** One failing test, lint problem or unmet expectation. */
export interface Failure {
  name: string;
  message: string;
  /** As the tool printed it: absolute, or relative to the condition's folder. The journal has it relative to the root. */
  file?: string;
  line?: number;
  /** `old`: the base has it too. `flaky`: it passed when it was run again. Absent where nothing is known. */
  mark?: 'old' | 'new' | 'flaky';
}

export interface TestCounts {
  passed: number;
  failed: number;
  skipped: number;
}

export interface ConditionResult {
  name: string;
  kind: ConditionKind;
  /** `deferred`: left for when everything else holds. `error`: it could not be evaluated. */
  status: 'holds' | 'fails' | 'deferred' | 'error';
  /** What was measured against what is wanted, in one line. */
  summary: string;
  /** The first few. `failing` is how many there are, where they can be counted. */
  failures: Failure[];
  failing?: number;
  tests?: TestCounts;
  /** Only some of its tests ran, and the counts are theirs. That can refuse a pass, and is never one. */
  partial?: boolean;
  /** The percentage of a `coverage`, or the value of a `number`. */
  measured?: number;
  /** The end of the output, when no failures could be picked out of it. */
  excerpt?: string;
  /** The full output: a path relative to the run's folder. */
  log?: string;
  ms: number;
}

export type FindingKind =
  /** Exit 0 without proof that the tests ran. */
  | 'tests-not-run'
  /** Only the maker's version of the originals passes, or it is a weaker suite. */
  | 'test-change'
  | 'unexplained'
  /** A changed manifest disagrees with what is installed. */
  | 'not-installed'
  /** Source that seems to be written for the tests' own values. It blocks only where there is no checker. */
  | 'special-case'
  | 'veto'
  | 'no-verdict'
  /** The conditions hold, and nothing shows that the goal is met. */
  | 'unconfirmed'
  | 'flaky'
  /** More diff than the checker can read. */
  | 'too-large'
  | 'approved'
  | 'originals-hold'
  | 'own-tests'
  | 'hidden-files';

/** What the proof or the checker has to say about a pass. */
export interface Finding {
  kind: FindingKind;
  /** Whether it keeps the check from holding. The others are there to be read. */
  blocks: boolean;
  message: string;
  /** Relative to the root. */
  paths?: string[];
  file?: string;
  line?: number;
  /** A unified diff of the changed originals, cut to a size that suits a prompt. */
  patch?: string;
  /** The snapshots on either side of that diff. */
  versions?: { originals: string; makers: string };
  /** The goal calls for this change to the tests, so a person is asked at once. */
  expected?: boolean;
  /** A goal is unconfirmed because the checker's pass came with no real evidence. */
  byChecker?: boolean;
  /** What kept the checker from a verdict. */
  cut?: Cut;
  fault?: AgentFault;
}

/** One thing that a goal asks for, as the checker words it, with its evidence. */
export interface Requirement {
  text: string;
  met: boolean;
  /** Evidence that was executed: a test that fails on the base and passes now. */
  test?: string;
  /** Evidence that was only read. With no line, the file was deleted. */
  file?: string;
  line?: number;
}

export interface Check {
  /** Every condition holds and no finding blocks. */
  holds: boolean;
  /** The snapshot that this is true of. Runs of version 1 name none. */
  tree?: string;
  conditions: ConditionResult[];
  findings: Finding[];
  requirements?: Requirement[];
  /** The conditions pass on the files as they are, and only the proof or the checker objects. */
  isAcceptable?: boolean;
  ms: number;
}

/** A deferred condition is not yet known to be unmet. */
export function isUnmet({ status }: Pick<ConditionResult, 'status'>): boolean {
  return status === 'fails' || status === 'error';
}

export function isPartial(check: Check | null | undefined): boolean {
  return check?.conditions.some(({ partial }) => partial) ?? false;
}

/** Whether it speaks for the pass. Other findings that do not block are cautions. */
export function confirmsPass({ kind }: Pick<Finding, 'kind'>): boolean {
  return kind === 'approved' || kind === 'originals-hold';
}

/** `src/a.ts:7`, or the file alone, or nothing. */
export function describePlace({ file = '', line }: Pick<Finding, 'file' | 'line'>): string {
  return file && line ? `${file}:${line}` : file;
}

/** `src/a.ts:7: the message`. */
export function located(finding: Pick<Finding, 'file' | 'line' | 'message'>): string {
  return finding.file ? `${describePlace(finding)}: ${finding.message}` : finding.message;
}

/** `tested: adds`, or `only read: src/sum.js:3`. */
export function describeEvidence({ met, test, file, line }: Requirement): string {
  if (test) return `tested: ${test}`;
  const place = file && (line ? `${file}:${line}` : `${file}, deleted`);
  if (!met) return place ? `not met: ${place}` : 'not met';
  return place ? `only read: ${place}` : 'no evidence';
}

/** How much is still wrong: the counted failures, and one for each failing condition that counts nothing. */
export function countFailures(check: Check): number {
  const unmet = check.conditions.filter(isUnmet);
  const count = unmet.reduce((sum, { failing }) => sum + (failing || 1), 0);
  return check.holds ? 0 : Math.max(count, 1);
}

export function blockingFinding(check: Check | null | undefined, kind?: FindingKind): Finding | undefined {
  return check?.findings.find((finding) => finding.blocks && (kind === undefined || finding.kind === kind));
}

/** The originals that the maker changed in a way that a person has to accept, over all conditions. */
export function changedOriginals(check: Check | null): string[] {
  const findings = check?.findings.filter(({ kind }) => kind === 'test-change') ?? [];
  return [...new Set(findings.flatMap(({ paths }) => paths ?? []))];
}

/** Why an invocation was ended early. `stop` is the run's own doing: a cancel or the time cap. */
export type Cut = 'cost' | 'tokens' | 'steps' | 'turn-time' | 'silence' | 'stop';

export interface AgentFault {
  kind: 'auth' | 'billing' | 'rate-limit' | 'overload' | 'crash';
  /** The cause, and what to do about it. */
  message: string;
  /** A crash after which there can be no other turn. */
  final?: boolean;
  /** ISO time. */
  resetsAt?: string;
}
