import type { Fact } from '../model/events.ts';
import { listSome } from '../model/format.ts';
import { pathInRoot } from '../process/paths.ts';
import { realPath } from '../store/files.ts';
import type { Baseline } from './baseline.ts';
import { watchCheckWrites } from './check-writes.ts';
import { readHead } from './head.ts';
import { isGenerated, isIgnored, isOpenInEditor } from './ignored-files.ts';
import { describeLosses, reviewKeptFiles } from './kept-files.ts';
import type { MakerTrail } from './maker-trail.ts';
import { sameEntry } from './objects/trees.ts';
import { pulledEdits } from './pulls.ts';
import { editsOf, readSave, type Save, writePendingSaves } from './saves.ts';
import type { Snapshot, Snapshots, TreeChange } from './snapshots.ts';
import { type Write, type WriteResult, writeFiles } from './write.ts';

/** Who has been at the files since the last snapshot. `tools` are the checks, or nobody that is known. */
type Author = 'maker' | 'tools' | 'setup' | 'person';

/** The files of the folder where a maker works, and whose each change to them is. */
export interface WorkingFiles {
  readonly snapshots: Snapshots;
  readonly latest: Snapshot;
  /** The paths that are work, as against what set-up and checks leave behind. */
  readonly touched: ReadonlySet<string>;
  /** Paths with a change that may be the person's. It is judged as the maker's, and never reverted or committed. */
  readonly doubtful: ReadonlySet<string>;
  /** The paths that `setup` changed. */
  readonly fromSetup: ReadonlySet<string>;
  /** When the work began, by the wall clock. */
  readonly since: number;
  /** The ignored paths that a maker made, and that are no tool's usual output. */
  hidden(): string[];
  /** Takes the next snapshot. `edits` are the person's, whoever else was at work, and have gone into the baseline. */
  record(
    author: Author,
    trail?: MakerTrail,
  ): Promise<{ changes: TreeChange[]; edits: TreeChange[]; doubtful: string[] }>;
  /** Donewhen's own writes, and the snapshot after them. */
  write(writes: Write[]): Promise<WriteResult>;
  touch(paths: Iterable<string>): void;
  /** The person has saved, made or deleted this. It is read at once, before the maker can write to it. */
  noteSaved(absolutePath: string, before?: Buffer): void;
}

interface WorkingFilesOptions extends Pick<WorkingFiles, 'snapshots' | 'latest' | 'since'> {
  baseline: Baseline;
  hidden: string[];
  /** What was in doubt in the run that this one continues. */
  doubtful?: string[];
  fromSetup?: Iterable<string>;
  runFolder: string;
  record(fact: Fact): void;
}

/** What the journal says of the person's edits. */
export function factsOfEdits(edits: TreeChange[], pulled?: ReadonlySet<string>): Fact[] {
  const saves = [...new Set(edits.map(({ path }) => path))].map(
    (path): Fact => ({ type: 'file.saved', path, pulled: pulled?.has(path) || undefined }),
  );
  return edits.length > 0 ? [...saves, { type: 'files.edited', edits }] : [];
}

export function trackFiles(options: WorkingFilesOptions): WorkingFiles {
  const { snapshots, baseline, since, runFolder } = options;
  const isCopy = snapshots.workTree !== snapshots.root;
  const [touched, fromSetup] = [new Set<string>(), new Set(options.fromSetup)];
  const notMakers = new Set(options.latest.ignored.filter((path) => !options.hidden.includes(path)));
  const doubtful = new Set(isCopy ? [] : options.doubtful);
  const savedIgnored = new Set<string>();
  const checkWrites = watchCheckWrites(snapshots.workTree);
  let latest = options.latest;
  let head = snapshots.head;
  let saves = Promise.resolve<Save[]>([]);

  /** In a copy they are journalled, for recovery and for the run that continues it. */
  function touch(paths: Iterable<string>): void {
    const fresh = [...new Set(paths)].filter((path) => !touched.has(path));
    for (const path of fresh) touched.add(path);
    if (isCopy && fresh.length > 0) options.record({ type: 'files.touched', paths: fresh });
  }

  async function takeSaves(before: Snapshot): Promise<TreeChange[]> {
    const taken = saves;
    saves = Promise.resolve([]);
    const edits = await editsOf(snapshots, before.tree, await taken);
    for (const { path } of edits) if (isIgnored(latest, path)) notMakers.add(path);
    return edits.filter(({ path }) => !isIgnored(latest, path));
  }

  /** Takes the next snapshot, and gives the edits that came into it from a remote. */
  async function takeWithPulls(): Promise<TreeChange[]> {
    latest = await snapshots.take();
    const from = head;
    if (!isCopy && from) head = (await readHead(snapshots.workTree)) ?? from;
    if (!from || !head || head === from) return [];
    // The pull may have ended after that snapshot began.
    latest = await snapshots.take();
    return pulledEdits(snapshots, latest, from, head);
  }

  /** Of the changes in the person's folder, those that are not known to be the person's, the maker's or our own. */
  function inDoubt(changes: TreeChange[], known: TreeChange[], before: Snapshot, trail?: MakerTrail): string[] {
    const results = new Map(known.map(({ path, after }) => [path, after]));
    const isKnown = ({ path, after }: TreeChange) => results.has(path) && sameEntry(results.get(path), after);
    const isMakers = ({ path }: TreeChange) =>
      trail?.explains(snapshots.workTree, path) && !isOpenInEditor(before, path) && !isOpenInEditor(latest, path);
    return changes.filter((change) => !isKnown(change) && !isMakers(change)).map(({ path }) => path);
  }

  async function reportUnrecorded(before: Snapshot, trail?: MakerTrail): Promise<void> {
    const verdictOn = (path: string) =>
      savedIgnored.has(path) ? 'other' : trail?.explains(snapshots.workTree, path) ? 'maker' : 'doubt';
    const notices = await reviewKeptFiles(snapshots, trail && { turn: trail.turn, verdictOn });
    savedIgnored.clear();
    const own = { ...before, ignored: before.ignored.filter((path) => options.latest.ignored.includes(path)) };
    for (const text of [...notices, ...(trail ? describeLosses(snapshots, own) : [])])
      options.record({ type: 'notice', text });
  }

  async function record(author: Author, trail?: MakerTrail, written: TreeChange[] = []) {
    const before = latest;
    const pulled = await takeWithPulls();
    const changes = await snapshots.compare(before.tree, latest.tree);
    const saved = await takeSaves(before);
    const edits = author === 'person' ? changes : [...pulled, ...saved];
    const edited = new Set(edits.map(({ path }) => path));
    const fromRemote = new Set(pulled.map(({ path }) => path));
    if (pulled.length > 0)
      options.record({
        type: 'notice',
        text: `The pulled changes to ${listSome([...fromRemote])} are not the maker's.`,
      });
    for (const fact of factsOfEdits(edits, fromRemote)) options.record(fact);
    if (isCopy) touch(edited);
    await baseline.addUserEdits(edits, isCopy);

    const doubts = isCopy || author === 'setup' ? [] : inDoubt(changes, [...edits, ...written], before, trail);
    if (author !== 'tools') checkWrites.forget();
    else {
      const regenerated = checkWrites.repeated(
        changes,
        doubts.filter((path) => !doubtful.has(path)),
      );
      for (const path of regenerated) if (!isOpenInEditor(latest, path)) doubtful.delete(path);
    }
    for (const path of doubts) doubtful.add(path);
    if (!isCopy) await reportUnrecorded(before, trail);

    if (author === 'setup') {
      await baseline.addUserEdits(changes);
      for (const { path } of changes) fromSetup.add(path);
    }
    if (author === 'maker') touch(changes.map(({ path }) => path));
    else for (const path of new Set(latest.ignored).difference(new Set(before.ignored))) notMakers.add(path);
    if (latest.tooLarge.length > 0) {
      const text = `Too large for a snapshot, so in no diff or restore: ${listSome(latest.tooLarge)}.`;
      options.record({ type: 'notice', text });
    }
    return { changes, edits, doubtful: doubts };
  }

  async function write(writes: Write[]): Promise<WriteResult> {
    const result = await writeFiles(snapshots, writes);
    await record(
      'tools',
      undefined,
      writes.map(({ path, expected, next }) => ({ path, before: expected, after: next })),
    );
    for (const path of result.written) doubtful.delete(path);
    return result;
  }

  function noteSaved(absolutePath: string, before?: Buffer): void {
    const path = pathInRoot(snapshots.workTree, realPath(absolutePath));
    if (!path || path.split('/').includes('.git')) return;
    if (isIgnored(latest, path)) return void savedIgnored.add(path);
    const reading = readSave(snapshots, [baseline.tree, latest.tree], path, before).catch((): Save[] => []);
    saves = Promise.all([saves, reading]).then((both) => both.flat());
    // Only recovery reads this, so a full disk is no reason to stop.
    saves.then((entries) => writePendingSaves(runFolder, { origin: baseline.tree, entries })).catch(() => {});
  }

  return {
    snapshots,
    get latest() {
      return latest;
    },
    touched,
    doubtful,
    fromSetup,
    since,
    hidden: () => latest.ignored.filter((path) => !notMakers.has(path) && !isGenerated(path)),
    record,
    write,
    touch,
    noteSaved,
  };
}
