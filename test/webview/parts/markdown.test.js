import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { spansIn } from '../../../src/webview/parts/prose.tsx';

const drawn = (text) =>
  spansIn(text)
    .map(({ kind, text }) => (kind ? `<${kind}>${text}</>` : text))
    .join('');

test('code, bold and headings lose their marks', () => {
  expect(drawn('## Summary\n- **Fixed** `sum()`\n```js\n# a **b**\n```\nDone')).toBe(
    '<strong>Summary</>\n- <strong>Fixed</> <code>sum()</>\n<pre># a **b**</>Done',
  );
});

test.each(['__init__.py', 'tape test/**/*.js **/a/**', '2 ** 3 ** 4', 'f(**kwargs)', '#12', '[a](b)', '```\nopen'])(
  '%j stays as it was typed',
  (text) => expect(drawn(text)).toBe(text),
);

test('no word is lost, whatever the marks around it', async () => {
  const piece = fc.constantFrom('`', '\n```\n', '*', '**', '# ', ' ', '\n', '(', '/', 'é');
  const words = (text) => text.replace(/[`*#\s]/g, '');
  const property = fc.property(fc.array(piece, { maxLength: 30 }), (pieces) => {
    const spans = spansIn(pieces.join(''));
    expect(words(spans.map(({ text }) => text).join(''))).toBe(words(pieces.join('')));
  });
  await fc.assert(property, { seed: 1 });
});
