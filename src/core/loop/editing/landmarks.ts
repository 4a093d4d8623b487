import type { Loop } from '../schema.ts';
import { locate, spanOf } from '../source/locate.ts';
import { readSource } from '../source/syntax.ts';

/** Where each condition of `loop` starts in the text that it was read from. */
export function conditionOffsets(text: string, loop: Loop): { name: string; offset: number }[] {
  const source = readSource(text);
  return loop.done.map(({ name }, index) => ({
    name,
    offset: spanOf(source, locate(source, ['done', index]).value).start,
  }));
}
