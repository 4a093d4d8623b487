import { expect, test } from 'vitest';
import { skipsOldTest } from '../../../src/core/proof/originals/skips.ts';
import { findingsOf, scriptedLoop } from '../../support/scripted-loop.js';
import { needs } from '../../support/toolchains.js';

const SCRIPT = "it('adds', () => {\n});\n";
const PYTHON = 'import pytest\n\ndef test_old():\n    pass\n';

test.each([
  [SCRIPT, SCRIPT.replace('it', 'it.skip'), true],
  [SCRIPT, `x${SCRIPT}`.replaceAll('\n', '\r\n'), true],
  [SCRIPT, `${SCRIPT}it.skip('later', () => {\n});\n`, false],
  [`x${SCRIPT}`, `x${SCRIPT}\n`, false],
  [PYTHON, PYTHON.replace('def', '@pytest.mark.skip(\n  reason="slow"\n)\ndef'), true],
  [PYTHON, `${PYTHON}@pytest.mark.skip\ndef test_later():\n    pass\n`, false],
  ['@Test\nvoid adds() {}', '@Disabled\n@Test\nvoid adds() {}', true],
])('that from %j to %j an old test is skipped is %s', (original, makers, expected) => {
  expect(skipsOldTest(original, makers)).toBe(expected);
});

test('a new test does not make up for a skipped one, where the runner names neither', async (context) => {
  needs(context, 'python');
  const swapped = `${PYTHON.replace('def', '@pytest.mark.skip\ndef')}\ndef test_new():\n    pass\n`;
  const result = await scriptedLoop({
    files: { 'test_a.py': PYTHON },
    done: ['python3 -m pytest -q', { file: 'NOTES.md' }],
    turns: [{ write: { 'test_a.py': swapped, 'NOTES.md': 'Notes.\n' } }],
    caps: { turns: 1 },
  }).run();
  expect(result.ending.outcome).not.toBe('done');
  expect(findingsOf(result).at(-1)).toEqual(['test-change']);
});
