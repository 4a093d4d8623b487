import { readFileSync, type Stats } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import type { Environment } from '../../process/environment.ts';
import { readIfThere } from '../../store/files.ts';
import { onDisk } from '../disk.ts';
import { ifReachable } from './folders.ts';
import type { Relocation } from './relocate.ts';

const UNIT = /-([0-9a-f]{16})\.d$/;
const FINGERPRINT = /\/\.fingerprint\/[^/]+-([0-9a-f]{16})\/|\/([0-9a-f]{16})\/fingerprint\//;
const SETTING = /^\s*(?:build\.)?(?:target|build)-dir\s*=\s*["'](.*)["']/gm;
const VARIABLES = ['CARGO_TARGET_DIR', 'CARGO_BUILD_TARGET_DIR', 'CARGO_BUILD_BUILD_DIR'];

/**
 * Cargo does not rebuild a project that has moved, though `env!("CARGO_BIN_EXE_x")` has compiled the old place into a
 * test, which would then run the person's binary. Without these files it builds such units again.
 */
export function fingerprintsTiedToSource(workTree: string, mirrored: Map<string, Stats>, relocate: Relocation) {
  const paths = [...mirrored.keys()];
  const tied = new Set<string | undefined>();
  for (const path of paths.filter((path) => UNIT.test(path))) {
    const text = ifReachable(() => readFileSync(onDisk(workTree, path), 'utf8'));
    // What is in OUT_DIR is included at compile time, and many dependencies do that.
    const values = [...(text ?? '').matchAll(/^# env-dep:(?!OUT_DIR=)[^=\n]+=(.*)/gm)];
    if (values.some(([, value = '']) => relocate.text(value) !== value)) tied.add(UNIT.exec(path)?.[1]);
  }
  return tied.size ? paths.filter((path) => FINGERPRINT.exec(path)?.some((hash) => hash && tied.has(hash))) : [];
}

/**
 * Cargo takes two checkouts that share a build folder for one, and runs the build of either for the other. So where
 * that folder is outside the project, the copy gets `folder` as its own.
 */
export function ownBuildFolder(root: string, folder: string, relocate: Relocation): Environment | undefined {
  const settingsIn = (home: string) => [...readIfThere(join(home, 'config.toml')).matchAll(SETTING)];
  const isOutside = (path = '') =>
    /^(\.\.|\{(?!workspace-root))/.test(path) || (isAbsolute(path) && !relocate.path(path));
  const isShared =
    VARIABLES.some((name) => isOutside(process.env[name])) ||
    settingsIn(join(root, '.cargo')).some(([, path]) => isOutside(path) || isAbsolute(path ?? '')) ||
    settingsIn(process.env.CARGO_HOME ?? join(homedir(), '.cargo')).length > 0;
  return isShared ? { CARGO_TARGET_DIR: folder, CARGO_BUILD_BUILD_DIR: folder } : undefined;
}
