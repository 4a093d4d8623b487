import { isNode, isSeq } from 'yaml';
import { locate, spanOf } from '../source/locate.ts';
import { readSource } from '../source/syntax.ts';

/** Where each item of `done` starts, whether or not the file is valid. */
export function conditionOffsets(text: string): number[] {
  const source = readSource(text);
  const { value, exists } = locate(source, ['done']);
  const items = isSeq(value) ? value.items : [value];
  return exists ? items.filter(isNode).map((item) => spanOf(source, item).start) : [];
}
