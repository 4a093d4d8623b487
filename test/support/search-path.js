import { readdirSync, symlinkSync } from 'node:fs';
import { delimiter, join, parse } from 'node:path';
import { scratchFolder } from './scratch.js';

const AGENTS = new Set(['claude', 'codex', 'opencode', 'gemini', 'copilot', 'qwen']);
const isAgent = (file) => AGENTS.has(parse(file).name.toLowerCase());

let cached;

/** This machine's PATH without its agent CLIs, so that no test can start one that the project did not install. */
export function safePath() {
  cached ??= process.env.PATH.split(delimiter).map(withoutAgents).join(delimiter);
  return cached;
}

function withoutAgents(folder) {
  const files = listOrNothing(folder);
  if (!files.some(isAgent)) return folder;
  const mirror = scratchFolder();
  for (const file of files) if (!isAgent(file)) symlinkSync(join(folder, file), join(mirror, file));
  return mirror;
}

function listOrNothing(folder) {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
