export interface FileChange {
  /** Relative to the root, with forward slashes. */
  path: string;
  status: 'added' | 'modified' | 'deleted' | 'renamed';
  from?: string;
  /** Lines; both are `null` for a binary file. */
  added: number | null;
  removed: number | null;
}

/** The difference between two snapshots. The totals are whole even where `files` lists only the first ones. */
export interface Changes {
  files: FileChange[];
  count: number;
  added: number;
  removed: number;
}

export const NO_CHANGES: Changes = { files: [], count: 0, added: 0, removed: 0 };
