import { doctests, documentedExamples, inSourceTests } from './embedded-tests.ts';
import { makefile } from './makefile.ts';
import { cargoToml, packageJson, pyproject, setupCfg } from './manifests.ts';
import { rustSource } from './rust.ts';
import type { SharedFile } from './shared-file.ts';

const SHARED_FILES = [
  packageJson,
  pyproject,
  setupCfg,
  cargoToml,
  rustSource,
  doctests,
  documentedExamples,
  inSourceTests,
  makefile,
];

export function sharedFileAt(path: string): SharedFile | undefined {
  return SHARED_FILES.find(({ pattern }) => pattern.test(path));
}
