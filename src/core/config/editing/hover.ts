import type { TextRange } from '../problem.ts';
import { conditionForms, formsAt, keysOf } from '../schema/outline.ts';
import { readSource } from '../source/syntax.ts';
import { roughValue, scalarAt } from './cursor.ts';

/** What the key at `offset` means, in Markdown. None of the file's own text is in it. */
export function explainKeyAt(text: string, offset: number): (TextRange & { markdown: string }) | undefined {
  const source = readSource(text);
  const spot = scalarAt(source, offset);
  if (!spot?.isKey) return undefined;
  const { start, end, path, written: key } = spot;
  const forms = formsAt([...path, key], roughValue(source));
  const description = forms[0]?.description;
  if (!description) return undefined;

  const condition = path[0] === 'done' ? conditionForms().get(key) : undefined;
  const inner = (condition ? [condition] : forms).flatMap((form) => [...keysOf(form).keys()]);
  const words = forms.flatMap((form) => form.enum ?? []).map(String);
  const list = (title: string, names: string[]) =>
    names.length > 0 ? [`${title}: ${names.map((name) => `\`${name}\``).join(', ')}`] : [];
  const paragraphs = [
    description,
    ...list('Values', words),
    ...list(
      condition ? 'Options' : 'Keys',
      inner.filter((name) => name !== key),
    ),
  ];
  return { start, end, markdown: paragraphs.join('\n\n') };
}
