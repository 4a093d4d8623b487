/** What `step` gives, or `undefined` if it throws. Only for a step whose failure is as good as no answer. */
export function ifPossible<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch {
    return undefined;
  }
}
