import { mkdirSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { emptyLoop } from '../config/defaults.ts';
import { LOOPS_FOLDER } from '../config/files.ts';
import { applyFlags } from '../config/flags.ts';
import { loadLoop } from '../config/load.ts';
import type { Loop } from '../config/schema.ts';
import { Refusal } from '../model/refusal.ts';
import { copyBundledProject, newScratchFolder } from './scratch-project.ts';

interface SampleOptions {
  mediaFolder: string;
  into?: string;
  /** A real agent, in place of the scripted maker. */
  agent?: string;
}

/** A copy of the sample project, which has one failing test, and the loop that fixes it. */
export async function copySample({ mediaFolder, into, agent }: SampleOptions): Promise<{ folder: string; loop: Loop }> {
  const maker = applyFlags(emptyLoop('sample'), { agent }).agent;
  const use = maker?.acp ?? maker?.use;
  const folder = into === undefined ? newScratchFolder('sample') : emptyFolderAt(into);
  await copyBundledProject(join(mediaFolder, 'sample'), folder);
  if (use) replaceScriptedMaker(join(folder, LOOPS_FOLDER), use);
  return { folder, loop: await loadLoop(folder, 'sample') };
}

function emptyFolderAt(path: string): string {
  try {
    mkdirSync(path, { recursive: true });
  } catch (error) {
    throw new Refusal('cannot-write', `The sample cannot be copied to ${path}: ${(error as Error).message}`);
  }
  if (readdirSync(path).length === 0) return realpathSync.native(path);
  throw new Refusal('not-empty', `${path} is not empty. Name a new folder for the sample.`);
}

/** The script goes too, since it holds the answer. */
function replaceScriptedMaker(loopsFolder: string, agent: string): void {
  const file = join(loopsFolder, 'sample.yaml');
  writeFileSync(file, readFileSync(file, 'utf8').replace(/^# A script.*\nagent: .*$/m, `agent: ${agent}`));
  rmSync(join(loopsFolder, 'scripted-maker.js'));
}
