import { posix } from 'node:path';
import type { ChosenTest } from '../project/narrowing/runners.ts';
import type { Evaluated } from './conditions/kind.ts';
import { CODE } from './originals/roles.ts';
import type { Scope } from './originals/scope.ts';

const SUPPORTS_TESTS = /^(conftest|__init__)\.py$|^(test[-_]?)?(set-?up|helpers?|utils?|common|support|fixtures?)\./i;

/** Whether a runner can be asked for this file's tests. Rust has them in any file. */
export function holdsTests({ roleOf }: Scope, path: string): boolean {
  if (path.endsWith('.rs')) return true;
  return CODE.test(path) && roleOf(path) === 'test' && !SUPPORTS_TESTS.test(posix.basename(path));
}

/** Where the runner names the tests that pass, each chosen one must be among those that it names. */
export function ranAll({ tests }: Evaluated, chosen: readonly ChosenTest[]): boolean {
  if (!tests || tests.unfinished) return false;
  const ran = [...tests.cases.filter(({ status }) => status !== 'skipped'), ...tests.failures];
  const names = new Set(ran.map(({ name }) => name));
  return !tests.namesPasses || chosen.every(({ name }) => !name || names.has(name));
}
