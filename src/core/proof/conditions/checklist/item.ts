export interface ListItem {
  id: string;
  title: string;
  /** All that the list says about it: description, criteria, notes. */
  text: string;
  /** Its own command, from a code span `check: CMD`. */
  command?: string;
  ticked: boolean;
  /** Items that must be accepted first. */
  dependsOn: string[];
  /** The characters to replace, and nothing else, to tick it. */
  tick: { start: number; end: number; text: string };
}

export interface List {
  /** In the order in which to work. */
  items: ListItem[];
  branch?: string;
  /** What the list as a whole is for. */
  description?: string;
}

/** Refuses the list, for a fault at this offset in its text. */
export type Refuse = (offset: number, message: string) => never;
