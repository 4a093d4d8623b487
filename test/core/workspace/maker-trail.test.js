import { expect, test, vi } from 'vitest';
import { openTrail } from '../../../src/core/workspace/maker-trail.ts';
import { scratchFolder } from '../../support/scratch.js';

test.each([
  ['Edit', '/home/someone/app/src/sum.js', true],
  ['Edit', 'C:\\app\\src\\sum.js', true],
  ['Bash', 'cd src && echo 1 > ./sum.js', true],
  ['Bash', 'npx prettier --write .', true],
  ['Bash', 'npm install left-pad', true],
  ['Read', 'src/sum.js', false],
  ['Edit', 'other/sum.js', false],
  ['Edit', 'src/sum.json', false],
  ['Bash', 'npm test', false],
])('a call of %s with "%s" explains a change to src/sum.js: %s', (name, text, isExplained) => {
  const trail = openTrail(1);
  trail.add({ kind: 'text', text: 'I will look at src/sum.js' });
  trail.add({ kind: 'tool', name, text });
  expect(trail.explains(scratchFolder({ 'src/sum.js': '' }), 'src/sum.js')).toBe(isExplained);
});

test('a command that writes files explains no change from after it ended', () => {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() - 60_000 });
  const trail = openTrail(1);
  trail.add({ kind: 'tool', name: 'Bash', text: 'cargo fmt' });
  trail.add({ kind: 'text', text: 'Formatted.' });
  vi.useRealTimers();
  expect(trail.explains(scratchFolder({ 'a.rs': '' }), 'a.rs')).toBe(false);
});
