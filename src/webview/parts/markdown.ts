const MARKED =
  /^```\w*\n(?<pre>.*?)\n```$\n?|(?<!`)`(?<code>[^`\n]+)`(?!`)|(?<=^|[\s(])\*\*(?<strong>[^\s*/][^*\n]*)\*\*|^#{1,6} (?<heading>[^\n]+)/gms;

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
