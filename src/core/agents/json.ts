import { ifPossible } from '../model/if-possible.ts';

// Agents' events change shape between versions, so they are read through accessors that cannot throw.

export function parseJson(text: string): unknown {
  return ifPossible(() => JSON.parse(text));
}

/** The value at a dotted path, such as `message.usage`. */
export function valueAt(value: unknown, path: string): unknown {
  return path.split('.').reduce((inner, key) => (isObject(inner) ? inner[key] : undefined), value);
}

/** The string there, or an empty one. */
export function textAt(value: unknown, path: string): string {
  const found = valueAt(value, path);
  return typeof found === 'string' ? found : '';
}

/** The number there, if it is one that can be a count or a price. */
export function amountAt(value: unknown, path: string): number | undefined {
  const found = valueAt(value, path);
  return typeof found === 'number' && Number.isFinite(found) && found >= 0 ? found : undefined;
}

export function listAt(value: unknown, path: string): unknown[] {
  const found = valueAt(value, path);
  return Array.isArray(found) ? found : [];
}

export function entriesAt(value: unknown, path: string): [string, unknown][] {
  const found = valueAt(value, path);
  return isObject(found) ? Object.entries(found) : [];
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}
