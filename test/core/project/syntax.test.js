import { expect, test } from 'vitest';
import { independentCommands, unquoteWord } from '../../../src/core/project/commands/shell-steps.ts';
import { makeRules, writtenRules } from '../../../src/core/project/makefile.ts';

test.each([
  ['eslint . && tsc', ['eslint .', 'tsc']],
  ['grep "a && b" src/*.js && tsc', ['grep "a && b" src/*.js', 'tsc']],
  ['cd app && tsc', undefined],
  ['eslint . || tsc', undefined],
  ['eslint . > log && tsc', undefined],
  ['(eslint . && tsc)', undefined],
  ['eslint .\ntsc', undefined],
])('the commands of %j that can run alone', (line, commands) => {
  expect(independentCommands(line)).toEqual(commands);
});

test('a word is unquoted as a shell does it', () => {
  expect(unquoteWord(String.raw`'it'\''s '"\"\$1\" \n"`)).toBe(String.raw`it's "$1" \n`);
});

test.each(['\n', '\r\n'])('a makefile with %j has its rules, and no assignment or comment among them', (ending) => {
  const lines = [
    'CC ::= gcc',
    'RUN = ./t',
    '# see: notes',
    '.PHONY: test',
    '%.o: %.c',
    '\tcc -c $<',
    'test check: a',
    '\t@$(RUN) b:c',
  ];
  const text = lines.join(ending);
  expect(writtenRules(text).map(({ targets }) => targets)).toEqual(['.PHONY', '%.o', 'test check']);
  expect(makeRules(text)).toEqual([{ names: ['test', 'check'], needs: ['a'], lines: ['./t b:c'] }]);
});
