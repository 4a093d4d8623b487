const MARKED =
  /^```\w*\n(?<pre>.*?)\n```$\n?|(?<!`)`(?<code>[^`\n]+)`(?!`)|(?<=^|[\s(])\*\*(?<strong>[^\s*/][^*\n]*)\*\*|^#{1,6} (?<heading>[^\n]+)/gms;

/**
 * Agents write Markdown. Its code, bold and headings are drawn, and the rest stays as it was typed: a link or a tag must
 * not become one, and a full parser would also eat the marks in `__init__.py` or a glob.
 */
export function Prose({ text }: { text: string }) {
  return spansIn(text).map(({ kind: Tag, text }, index) => (Tag ? <Tag key={index}>{text}</Tag> : text));
}

/** The text in pieces, without the marks that set a piece apart. */
export function spansIn(text: string): { kind?: 'pre' | 'code' | 'strong'; text: string }[] {
  const spans: ReturnType<typeof spansIn> = [];
  let from = 0;
  for (const { 0: whole, index, groups = {} } of text.matchAll(MARKED)) {
    const { pre, code, strong, heading } = groups;
    const kind = pre !== undefined ? 'pre' : code ? 'code' : 'strong';
    spans.push({ text: text.slice(from, index) }, { kind, text: pre ?? code ?? strong ?? heading ?? '' });
    from = index + whole.length;
  }
  return [...spans, { text: text.slice(from) }];
}
