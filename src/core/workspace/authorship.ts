import type { Fact } from '../model/events.ts';
import { listSome } from '../model/format.ts';
import { pathInRoot } from '../process/path-in-root.ts';
import { realPath } from '../store/files.ts';
import type { Baseline } from './baseline.ts';
import { isGenerated, isIgnored } from './ignored-files.ts';
import type { Save } from './saves.ts';
import { editsOf, readSave, writePendingSaves } from './saves.ts';
import type { Snapshot, Snapshots, TreeChange } from './snapshots.ts';

/** Who has been at the files since the last snapshot. `tools` are the checks, and Donewhen itself. */
type Author = 'maker' | 'tools' | 'setup' | 'person';

/** The files of the folder where a maker works, and whose each change to them is. */
export interface WorkingFiles {
  readonly snapshots: Snapshots;
  readonly latest: Snapshot;
  /** The paths that are work, as against what set-up and checks leave behind. */
  readonly touched: ReadonlySet<string>;
  /** The paths that `setup` changed. */
  readonly fromSetup: ReadonlySet<string>;
  /** When the work began, by the wall clock. */
  readonly since: number;
  /** The ignored paths that a maker made, and that are no tool's usual output. */
  hidden(): string[];
  /** Takes the next snapshot. `edits` are the person's, whoever else was at work, and have gone into the baseline. */
  record(author: Author): Promise<{ changes: TreeChange[]; edits: TreeChange[] }>;
  touch(paths: Iterable<string>): void;
  /** The person has saved, made or deleted this. It is read at once, before the maker can write to it. */
  noteSaved(absolutePath: string, before?: Buffer): void;
}

interface WorkingFilesOptions extends Pick<WorkingFiles, 'snapshots' | 'latest' | 'since'> {
  baseline: Baseline;
  hidden: string[];
  runFolder: string;
  record(fact: Fact): void;
}

export function trackFiles(options: WorkingFilesOptions): WorkingFiles {
  const { snapshots, baseline, since, runFolder } = options;
  const isCopy = snapshots.workTree !== snapshots.root;
  const [touched, fromSetup] = [new Set<string>(), new Set<string>()];
  const notMakers = new Set(options.latest.ignored.filter((path) => !options.hidden.includes(path)));
  let latest = options.latest;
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

  async function record(author: Author) {
    const before = latest;
    latest = await snapshots.take();
    const changes = await snapshots.compare(before.tree, latest.tree);
    const saved = await takeSaves(before);
    const edits = author === 'person' ? changes : saved;
    const edited = new Set(edits.map(({ path }) => path));
    for (const path of edited) options.record({ type: 'file.saved', path });
    if (isCopy) touch(edited);
    await baseline.addUserEdits(edits, isCopy);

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
    return { changes, edits };
  }

  function noteSaved(absolutePath: string, before?: Buffer): void {
    const path = pathInRoot(snapshots.workTree, realPath(absolutePath));
    if (!path || path.split('/').includes('.git') || isIgnored(latest, path)) return;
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
    fromSetup,
    since,
    hidden: () => latest.ignored.filter((path) => !notMakers.has(path) && !isGenerated(path)),
    record,
    touch,
    noteSaved,
  };
}
