/** The lines that one package or task printed, without the label that a task runner put before each. */
export interface Stream {
  label?: string;
  /** Where it ran, if the label says so. */
  folder?: string;
  lines: string[];
}

/**
 * The line with which each task runner opens or closes a task. Only a label announced this way is taken off: a test
 * that logs `child: 1 failed` is not a package.
 */
const ANNOUNCEMENTS = [
  /^(?<label>(?<folder>[^\s$>]+) [\w:.-]+)\$ /, // pnpm
  /^(?<label>\S+ [\w:.-]+): Exited with code \d+$/, // bun
  /^(?<label>\S+): cache (?:miss|hit|bypass)\b/, // turbo
  /^(?<label>\S+): (?:> \S+ \S+|yarn run v\d)/, // lerna, nx
  /^(?<label>\[[^\]]+\]): Process (?:started|exited)/, // yarn
  /^(?<label>\[[^\]]+\]) (?:> [^\s\d]|.* exited with code \w+$)/, // npm-run-all, concurrently
  /^(?<label>[\w.-]+[-_]\d+) +\|(?: |$)/, // docker compose
];
const LABELS = [/^(\[[^\]]+\]):?(?: |$)/, /^(\S+):(?: |$)/, /^(\S+ [\w:.-]+):(?: |$)/, /^(\S+) +\|(?: |$)/];

/** Sorts the interleaved output of a monorepo's tasks by task. The first stream is the unlabelled rest. */
export function splitStreams(lines: string[]): Stream[] {
  const labelled = new Map<string, Stream>();
  for (const line of lines) {
    if (line.length < 6) continue;
    for (const pattern of ANNOUNCEMENTS) {
      const { label, folder } = pattern.exec(line)?.groups ?? {};
      // pnpm shortens a long path with leading dots.
      if (label) labelled.set(label, { label, folder: folder?.startsWith('...') ? undefined : folder, lines: [] });
    }
  }
  if (labelled.size === 0) return [{ lines }];

  const rest = lines.filter((line) => !claim(labelled, line));
  return [{ lines: rest }, ...[...labelled.values()].filter((stream) => stream.lines.length > 0)];
}

/** A path that a task printed, as seen from where the task runner started. */
export function fromStream({ folder }: Stream, file: string): string {
  return !folder || folder === '.' || /^(?:[\\/]|[A-Za-z]:)/.test(file) ? file : `${folder}/${file}`;
}

function claim(labelled: Map<string, Stream>, line: string): boolean {
  for (const pattern of LABELS) {
    const [prefix = '', label = ''] = pattern.exec(line) ?? [];
    if (labelled.get(label)?.lines.push(line.slice(prefix.length))) return true;
  }
  return false;
}
