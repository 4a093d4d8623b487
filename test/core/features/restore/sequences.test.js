import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { applyWith, planWith } from '../../../../src/core/features/restore/restore.ts';
import { lastRestored } from '../../../../src/core/features/restore/undo.ts';
import { applyEvent } from '../../../../src/core/model/fold.ts';
import { openJournal } from '../../../../src/core/store/journal.ts';
import { runFolder } from '../../../../src/core/store/paths.ts';
import { trackFiles } from '../../../../src/core/workspace/authorship.ts';
import { openBaseline } from '../../../../src/core/workspace/baseline.ts';
import { openTrail } from '../../../../src/core/workspace/maker-trail.ts';
import { prepareStore, storeFolder } from '../../../../src/core/workspace/objects/layout.ts';
import { git, readText, scratchFolder, scratchRepository, writeFiles } from '../../../support/scratch.js';
import { isolateGit, readDisk, snapshotsOf } from '../../../support/snapshots.js';
import { memoryStore } from './memory-store.js';

isolateGit();

const SEQUENCES = Number(process.env.SEQUENCES ?? 60);
const TEXT = 'one\ntwo\nthree\nfour\nfive\nsix\n';
const START = { a: TEXT, b: TEXT, team: TEXT };
const PATHS = ['a', 'b', 'new'];

test(
  `${SEQUENCES} sequences of turns, edits, pulls, restores and undos lose nothing of the person's`,
  async () => {
    const root = scratchFolder();
    prepareStore(storeFolder(root), 'sha1');
    for (let seed = 1; seed <= SEQUENCES; seed++) {
      writeFiles(root, { ...START, new: null });
      // With no repository a pull is reported as a save is. Both reach the journal as the person's edits.
      await play(seed, memoryStore(root, `run-${seed}`), (edit, files) => {
        writeFiles(root, { team: edit(readDisk(root).team) });
        files?.noteSaved(join(root, 'team'));
      });
      rmSync(runFolder(root, `run-${seed}`), { recursive: true });
    }
  },
  60_000 + SEQUENCES * 500,
);

test.each([1, 2, 3])('so does sequence %i with the real store and real pulls', async (seed) => {
  const [remote, root] = [scratchRepository(START), scratchFolder()];
  git(remote, 'clone', '-q', remote, root);
  await play(seed, await snapshotsOf(root), (edit) => {
    writeFiles(remote, { team: edit(readText(remote, 'team')) });
    git(remote, 'commit', '-qam', 'From a teammate');

    // A restore with `--theirs` may have taken an earlier pull back, and git refuses to pull over that.
    git(root, 'checkout', '-q', '--', 'team');
    git(root, 'pull', '-q', '--ff-only');
  });
});

/** Every line that anyone writes is unique, and begins with `maker` or `person`. */
async function play(seed, snapshots, pull) {
  const { root } = snapshots;
  const random = generator(seed);
  const pick = (list) => list[random(list.length)];
  const owed = { lines: [], versions: [], rescued: [] };
  let count = 0;
  const withLine = (author, text = '', replaced = 0) => {
    const [lines, line] = [linesOf(text), `${author} ${count++}\n`];
    if (author === 'person') owed.lines.push(line);
    return lines.toSpliced(random(lines.length + 1), replaced, line).join('');
  };
  const edit = (author, replaced, path = pick(PATHS)) => {
    writeFiles(root, { [path]: withLine(author, readDisk(root)[path], replaced) });
    return path;
  };
  const moves = {
    edit: () => edit('person'),
    pull: (files) => pull((text) => withLine('person', text), files),
    save(files) {
      const before = readDisk(root);
      const path = edit('person');
      files.noteSaved(join(root, path), path in before ? Buffer.from(before[path]) : undefined);
    },
    nothing() {},
  };

  edit('person');
  const state = await recordRun(snapshots, 1 + random(3), (files, trail) => {
    for (let calls = 1 + random(2); calls > 0; calls--) {
      const path = pick(PATHS);
      if (random(6) === 0) writeFiles(root, { [path]: null });
      else edit('maker', random(2), path);
      trail.add({ kind: 'tool', name: 'Edit', text: path });
    }
    pick(Object.values(moves))(files);
  });

  for (let step = 0; step < 7; step++) {
    const move = pick(['edit', 'edit', 'pull', 'restore', 'restore', 'restore', 'undo', 'undo']);
    if (moves[move]) moves[move]();
    else if (move === 'undo' && !lastRestored([state.info])) continue;
    else {
      const [before, includeTheirs] = [readDisk(root), random(5) === 0];
      const target = move === 'undo' ? move : random(state.turns.length + 1);
      const plan = await planWith(snapshots, state, target, { includeTheirs });
      const { written, rescued } = await applyWith(snapshots, plan);
      const after = readDisk(root);
      const changed = Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path]);
      expect(changed.sort(), `seed ${seed}: the preview`).toEqual(plan.changes.map(({ path }) => path));
      if (move === 'restore') owed.versions.push(...written.flatMap((path) => before[path] ?? []));
      // What an undo puts back is on disk again, and from then on the person's to change.
      else for (const path of written) owed.versions = without(owed.versions, after[path]);
      if (rescued) owed.rescued.push(...Object.values(readDisk(rescued.folder)));
      if (move === 'restore' && !includeTheirs) expectOnlyTheRunTakenBack(seed, plan, before, after, state);
    }
  }

  const reachable = [...owed.rescued, ...(await everyReachableVersion(snapshots, state))];
  expect(
    owed.versions.filter((text) => !reachable.includes(text)),
    `seed ${seed}: versions`,
  ).toEqual([]);
  expect(
    owed.lines.filter((line) => !reachable.some((text) => text.includes(line))),
    `seed ${seed}: lines`,
  ).toEqual([]);
}

function expectOnlyTheRunTakenBack(seed, { target, left }, before, after, { writtenByThen }) {
  for (const [path, text] of Object.entries(before)) {
    const isLater = (line) => line.startsWith('person') && !writtenByThen.includes(line);
    const lost = linesOf(text).filter((line) => isLater(line) && !after[path]?.includes(line));
    expect(lost, `seed ${seed}: later work in ${path}`).toEqual([]);
  }
  for (const [path, text] of Object.entries(target === 0 ? after : {})) {
    if (!left.some((each) => each.path === path)) expect(text, `seed ${seed}: ${path}`).not.toContain('maker');
  }
}

/** What is on disk, what a restore to any turn would write, and what each further undo puts back or copies out. */
async function everyReachableVersion(snapshots, state) {
  const texts = Object.values(readDisk(snapshots.root));
  for (let turn = 0; turn <= state.turns.length; turn++) {
    const { changes } = await planWith(snapshots, state, turn, { includeTheirs: true });
    for (const { next } of changes) if (next) texts.push(`${await snapshots.read(next)}`);
  }
  while (lastRestored([state.info])) {
    const { rescued } = await applyWith(snapshots, await planWith(snapshots, state, 'undo'));
    for (const folder of [snapshots.root, rescued?.folder].filter(Boolean))
      texts.push(...Object.values(readDisk(folder)));
  }
  return texts;
}

/** Journals a run as the engine does, with the engine's own tracking of who changed what. */
async function recordRun(snapshots, turns, takeTurn) {
  const { root, runId } = snapshots;
  const journal = openJournal(runFolder(root, runId));
  let state = null;
  const record = (fact) => {
    state = applyEvent(state, journal.append(fact));
  };
  const latest = await snapshots.take();
  record({ type: 'run.started', runId, root, folder: root, worktree: null, items: [] });
  record({ type: 'work.started', start: latest.tree, origin: latest.tree, inherited: [] });
  const baseline = openBaseline(snapshots, { tree: latest.tree, accepted: latest.tree }, () => {});
  const files = trackFiles({ snapshots, latest, baseline, record, hidden: [], runFolder: runFolder(root, runId) });
  const seen = Object.values(readDisk(root));
  for (let turn = 1; turn <= turns; turn++) {
    record({ type: 'turn.started', turn, snapshot: files.latest.tree });
    const trail = openTrail(turn);
    takeTurn(files, trail);
    const { doubtful } = await files.record('maker', trail);
    record({ type: 'maker.ended', turn, snapshot: files.latest.tree, doubtful });
    record({ type: 'turn.ended', turn, snapshot: files.latest.tree });
    seen.push(...Object.values(readDisk(root)));
  }
  record({ type: 'run.ended', runId, snapshot: files.latest.tree });
  journal.close();
  return { ...state, writtenByThen: seen.join('') };
}

function linesOf(text) {
  return text.match(/.*\n/g) ?? [];
}

function without(list, one) {
  return list.includes(one) ? list.toSpliced(list.indexOf(one), 1) : list;
}

/** Gives whole numbers below `limit`, the same ones for the same seed. */
function generator(seed) {
  let state = seed * 7919;
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}
