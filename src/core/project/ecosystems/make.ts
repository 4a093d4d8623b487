import { textOf } from '../../store/files.ts';
import { MAKEFILES, makeRules } from '../makefile.ts';
import type { Ecosystem } from './folder.ts';

export const make: Ecosystem = (folder) => {
  const targets = makeTargets(folder);
  const target = (...names: string[]) =>
    names.filter((name) => targets.includes(name)).map((name) => `make ${name}`)[0];
  return {
    test: target('test', 'tests', 'check'),
    lint: target('lint'),
    types: target('typecheck', 'types'),
    build: target('build', 'all'),
    coverage: target('coverage', 'cover'),
  };
};

export function makeTargets(folder: string): string[] {
  const makefile = MAKEFILES.map((name) => textOf(folder, name)).find(Boolean) ?? '';
  const rules = makeRules(makefile).filter(({ names }) => names.every((name) => /^[\w./-]+$/.test(name)));
  return [...new Set(rules.flatMap(({ names }) => names))];
}
