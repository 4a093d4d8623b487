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

/** Nx, and Lerna on top of it, head a task's lines. They label each line too, but not those replayed from the cache. */
const NX_HEADING = /^(?:::group::\S* +)?> (?<nx>nx run )?(?<label>[^\s:]+):\S+(?: |$)/;
const NX_REMARK = /^ (?:> {2})?(?:NX|Lerna \(powered by Nx\)) {3}/;
/** With a single `--verbose`, Yarn announces no task, and only its last line shows whose the labels are. */
const YARN_ENDING = /^(?:Done|Failed with errors) in \d+[hms] \d+m?s$/;

/** Sorts the interleaved output of a monorepo's tasks by task. The first stream is the unlabelled rest. */
export function splitStreams(lines: string[]): Stream[] {
  const isLerna = lines.some((line) => line.includes(' Lerna (powered by Nx) '));
  const headingIn = (line: string) => {
    const { nx, label } = NX_HEADING.exec(line)?.groups ?? {};
    return nx || isLerna ? label : undefined;
  };
  const labelled = announcedStreams(lines, headingIn);
  if (labelled.size === 0) return [{ lines }];

  const rest: Stream = { lines: [] };
  let current = rest;
  for (const line of lines) {
    current = NX_REMARK.test(line) ? rest : (labelled.get(headingIn(line) ?? '') ?? current);
    if (!claim(labelled, line)) current.lines.push(line);
  }
  return [rest, ...[...labelled.values()].filter((stream) => stream.lines.length > 0)];
}

/** A path that a task printed, as seen from where the task runner started. */
export function fromStream({ folder }: Stream, file: string): string {
  return !folder || folder === '.' || /^(?:[\\/]|[A-Za-z]:)/.test(file) ? file : `${folder}/${file}`;
}

function announcedStreams(lines: string[], headingIn: (line: string) => string | undefined): Map<string, Stream> {
  const isYarn = lines.some((line) => YARN_ENDING.test(line));
  const patterns = isYarn ? [...ANNOUNCEMENTS, /^(?<label>\[[^\]]+\]): /] : ANNOUNCEMENTS;
  const streams = new Map<string, Stream>();
  const add = (label?: string, folder?: string) => {
    // pnpm shortens a long path with leading dots.
    if (label) streams.set(label, { label, folder: folder?.startsWith('...') ? undefined : folder, lines: [] });
  };
  for (const line of lines) {
    // Most lines have nothing that a label could end in.
    if (!/[$:\]|]/.test(line)) continue;
    add(headingIn(line));
    for (const pattern of patterns) {
      const groups = pattern.exec(line)?.groups;
      add(groups?.label, groups?.folder);
    }
  }
  return streams;
}

function claim(labelled: Map<string, Stream>, line: string): boolean {
  for (const pattern of LABELS) {
    const [prefix = '', label = ''] = pattern.exec(line) ?? [];
    if (labelled.get(label)?.lines.push(line.slice(prefix.length))) return true;
  }
  return false;
}
