/** What one body option found. */
export interface Expectation {
  option: string;
  status: 'holds' | 'fails' | 'error';
  /** What was measured against what is wanted. */
  says: string;
  /** For the maker, where there is more to tell. */
  details?: string[];
  /** From 0 up to 1: how near a failing one is to holding. */
  nearness?: number;
}
