/** One living process, as the operating system lists it. */
export interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
  session: number;
  /** Tells it from a later process with the same pid. */
  started: string;
  /** Text that holds its environment, or `null` while it is between two programs and has none to read. */
  environment(): string | null;
}

export type ProcessTable = () => ProcessRow[];
