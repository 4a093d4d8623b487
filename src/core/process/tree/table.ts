/** One living process, as the operating system lists it. */
export interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
  session: number;
  /** Tells it from a later process with the same pid. */
  started: string;
  /** Text that holds its marks. A process that is just starting a program has, for a moment, no environment to read. */
  marks(): { text: string; mayBeStarting: boolean };
}

export type ProcessTable = () => ProcessRow[];
