import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { ifPossible } from '../model/if-possible.ts';
import { type Mask, secretMasker, secretNames, wordLikeSecrets } from '../process/secrets.ts';
import { listFolder } from '../store/files.ts';
import { type GitContext, git, orNull } from './git.ts';
import { isEnvFile } from './ignored-files.ts';
import { readKeptFiles } from './kept-files.ts';
import { readLedger } from './ledger.ts';
import { inStore, storeFolder } from './objects/layout.ts';
import { readSnapshots } from './reader.ts';
import { inRepository } from './repository.ts';

interface MaskedRun {
  root: string;
  folder: string;
  runId: string;
  goal: string;
  /** The run's first snapshot. */
  start: string | null;
}

/** Masks the secrets of `env` and of the project's `.env` files, but no word that the goal or the project has too. */
export async function runMasker(run: MaskedRun, env: NodeJS.ProcessEnv): Promise<Mask> {
  return secretMasker(...(await sourcesOf(run, env)));
}

/** The secrets that `runMasker` masks, with their names. */
export async function runSecrets(run: MaskedRun, env: NodeJS.ProcessEnv): Promise<Map<string, string>> {
  return secretNames(...(await sourcesOf(run, env)));
}

/** Whether a commit of the person's repository has this text in any file. */
export function isCommitted(root: string, commit: string, secret: string): Promise<boolean> {
  return isFound(inRepository(root), secret, [commit]);
}

async function sourcesOf(run: MaskedRun, env: NodeJS.ProcessEnv): Promise<[NodeJS.ProcessEnv[], Set<string>]> {
  const sources = [...(await envFilesOf(run)).map((bytes) => parseEnv(new TextDecoder().decode(bytes))), env];
  const ordinary = new Set<string>();
  // A goal may well quote a passphrase, so only a single word of it counts.
  const inGoal = new Set(run.goal.match(/[a-z]+/gi));
  for (const word of wordLikeSecrets(sources))
    if (inGoal.has(word) || (run.start && (await isInProject(run.root, run.start, word)))) ordinary.add(word);
  return [sources, ordinary];
}

/** As they are now, and as they were before a maker changed them. */
async function envFilesOf({ root, folder, runId }: MaskedRun): Promise<Buffer[]> {
  const ignored = readLedger(storeFolder(root), runId).snapshots[0]?.ignored ?? [];
  const files = [
    ...ignored.filter(isEnvFile).map((path) => join(root, path)),
    ...[root, folder].flatMap((each) =>
      listFolder(each)
        .filter(isEnvFile)
        .map((name) => join(each, name)),
    ),
  ];
  const kept = readKeptFiles(root, runId).filter(({ path }) => isEnvFile(path));
  const versions = kept.flatMap(({ latest, damage }) => [latest ?? [], damage?.before ?? []].flat());
  const { read } = readSnapshots(root);
  const stored = await Promise.all(versions.map((entry) => orNull(read(entry))));
  return [...stored.flatMap((bytes) => bytes ?? []), ...[...new Set(files)].flatMap(readIfFile)];
}

/** A `.env` can also be a Python environment, or a pipe from a password manager, on which a read would wait. */
function readIfFile(file: string): Buffer[] {
  // What cannot be read here cannot be read and printed by a test either.
  return ifPossible(() => (statSync(file).isFile() ? [readFileSync(file)] : [])) ?? [];
}

async function isInProject(root: string, tree: string, word: string): Promise<boolean> {
  const store = inStore(storeFolder(root), { GIT_LITERAL_PATHSPECS: '0' });
  const paths = await orNull(git(store, ['ls-tree', '-r', '-z', '--name-only', tree]));
  if (paths?.includes(word)) return true;
  // These are where secrets are set.
  const settings = [':(exclude,glob)**/*.env*', ':(exclude,glob)**/.donewhen/**'];
  return isFound(store, word, [tree, '--', ...settings]);
}

async function isFound(context: GitContext, text: string, where: string[]): Promise<boolean> {
  // Through stdin, since every user can see a command's arguments.
  const search = ['grep', '--quiet', '-I', '--fixed-strings', '-f', '-', ...where];
  return (await orNull(git(context, search, { input: `${text}\n` }))) !== null;
}
