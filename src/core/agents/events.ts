import type { Child } from '../process/child.ts';
import { onLines } from '../process/lines.ts';
import { parseJson, textAt } from './json.ts';

/** What to do with each type of event. Other types, and lines that are not JSON, are passed over. */
export type Handlers = Record<string, (event: unknown) => void>;

export function dispatch(handlers: Handlers, event: unknown, typePath = 'type'): void {
  const type = textAt(event, typePath);
  if (Object.hasOwn(handlers, type)) handlers[type]?.(event);
}

export function onEvents(child: Child, handlers: Handlers): void {
  onLines(child.stdout, (line) => dispatch(handlers, parseJson(line)));
}

const TELLING_FIELDS = ['command', 'file_path', 'filePath', 'pattern', 'path', 'url', 'query', 'description'];

/** The part of a tool call's input that says what it does. */
export function describeInput(input: unknown): string {
  return TELLING_FIELDS.map((field) => textAt(input, field)).find(Boolean) ?? '';
}
