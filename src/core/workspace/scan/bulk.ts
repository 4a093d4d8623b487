import { Refusal } from '../../model/refusal.ts';

const GIB = 1024 ** 3;
const MOST_UNTRACKED_BYTES = 2 * GIB;

/** A data set that nobody has ignored, or a home folder, would take minutes to copy and could fill the disk. */
export function refuseBulk(untracked: string[], sizeOf: (path: string) => number): void {
  const total = untracked.reduce((bytes, path) => bytes + sizeOf(path), 0);
  if (total <= MOST_UNTRACKED_BYTES) return;
  const byTop = new Map<string, number>();
  for (const path of untracked) {
    const top = path.slice(0, path.indexOf('/') + 1) || 'the top folder';
    byTop.set(top, (byTop.get(top) ?? 0) + sizeOf(path));
  }
  const [heaviest, bytes] = [...byTop].reduce((a, b) => (b[1] > a[1] ? b : a));
  throw new Refusal(
    'too-large',
    `A snapshot would have to copy ${inGib(total)} of untracked files, ${inGib(bytes)} of it in ${heaviest}, and the limit is ${inGib(MOST_UNTRACKED_BYTES)}. List what is not source in a .gitignore file.`,
  );
}

function inGib(bytes: number): string {
  return `${Number((bytes / GIB).toFixed(1))} GiB`;
}
