import type { Role } from '../originals/roles.ts';

/** A file that holds both the maker's business and the check's, such as `package.json`. */
export interface SharedFile {
  pattern: RegExp;
  /** `current` with the parts that have one of these roles taken from `original`. The same string if they agree. */
  graft(current: string, original: string, roles: readonly Role[]): string;
}
