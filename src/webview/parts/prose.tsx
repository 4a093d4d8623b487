import { spansIn } from './markdown.ts';

/**
 * Agents write Markdown. Its code, bold and headings are drawn, and the rest stays as it was typed: a link or a tag must
 * not become one, and a full parser would also eat the marks in `__init__.py` or a glob.
 */
export function Prose({ text }: { text: string }) {
  return spansIn(text).map(({ kind: Tag, text }, index) => (Tag ? <Tag key={index}>{text}</Tag> : text));
}
