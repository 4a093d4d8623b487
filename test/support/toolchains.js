import { execaSync } from 'execa';

const PROBES = {
  python: ['python3', '-m', 'pytest', '--version'],
  rust: ['cargo', '--version'],
  clippy: ['cargo', 'clippy', '--version'],
  go: ['go', 'version'],
  tmux: ['tmux', '-V'],
  make: ['make', '--version'],
  ruff: ['ruff', '--version'],
  mypy: ['mypy', '--version'],
  actionlint: ['actionlint', '--version'],
  gh: ['gh', '--version'],
};

const found = new Map();

/** Skips the test, by name and aloud, where a toolchain is missing. With `DONEWHEN_NO_SKIP` set it fails instead. */
export function needs(context, toolchain) {
  const [program, ...args] = PROBES[toolchain];
  if (!found.has(toolchain)) found.set(toolchain, !execaSync(program, args, { reject: false }).failed);
  if (found.get(toolchain)) return;
  const why = `"${context.task.name}" needs ${toolchain}, and \`${PROBES[toolchain].join(' ')}\` does not run here`;
  if (process.env.DONEWHEN_NO_SKIP) throw new Error(why);
  console.warn(`Skipped: ${why}`);
  context.skip(why);
}
