import { expect, test } from 'vitest';
import { isGenerated } from '../../../src/core/workspace/ignored-files.ts';

test.each([
  // Claude Code's sandbox makes this folder, and adds it to the person's own ignore rules.
  ['.claude/.cc-writes/', true],
  ['.claude/settings.local.json', false],
])("that %s is a tool's usual output is %s", (path, expected) => expect(isGenerated(path)).toBe(expected));
