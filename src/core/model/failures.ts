import { type ConditionResult, describePlace, type Failure } from './check.ts';

/** Failures with one name and one message, told once. `count` is how many they are. */
export interface FailureGroup extends Pick<Failure, 'name' | 'message' | 'mark'> {
  /** `a.ts:1, 7, b.ts:3`, or empty. */
  places: string;
  count: number;
}

const MOST_PLACES = 6;

/** A condition's first failures, without saying anything twice, and how many others there are. */
export function groupFailures(
  { failures, failing = failures.length, summary }: ConditionResult,
  most: number,
): { groups: FailureGroup[]; more: number } {
  const alike = new Map<string, Failure[]>();
  for (const failure of failures) {
    const key = `${failure.name}\0${failure.message}`;
    alike.set(key, [...(alike.get(key) ?? []), failure].slice(0, MOST_PLACES));
  }
  const groups = [...alike.values()].slice(0, most).map((members) => {
    const { name, message, mark } = members[0] as Failure;
    const rest = message.startsWith(`${summary}.`) ? message.slice(summary.length + 1).trim() : message;
    return { name, mark, message: rest, places: placesOf(members), count: members.length };
  });
  const shown = groups.reduce((sum, { count }) => sum + count, 0);
  return { groups, more: shown > 0 ? Math.max(0, failing - shown) : 0 };
}

function placesOf(failures: Failure[]): string {
  const places = failures.flatMap(({ file, line }, at) => {
    const previous = failures[at - 1];
    if (!file || (file === previous?.file && line === previous.line)) return [];
    return line && file === previous?.file ? `${line}` : describePlace({ file, line });
  });
  return places.join(', ');
}
