/** The issue that a run's goal came from. */
export interface Issue {
  /** `owner/name`. */
  repository: string;
  number: number;
  title: string;
}
