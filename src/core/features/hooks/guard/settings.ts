import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { applyEdits, modify, type ParseError, parse } from 'jsonc-parser';
import { entriesAt, listAt, valueAt } from '../../../agents/json.ts';
import { Refusal } from '../../../model/refusal.ts';
import type { Environment } from '../../../process/environment.ts';
import { isObject } from '../../../readers/json.ts';
import { readJson, writeJson } from '../../../store/files.ts';
import { type GuardEvent, type HookedName, hookedAgent } from './agents.ts';
import { hookCommand, hooksFolder } from './guarded-folders.ts';

/** Past its timeout a hook counts as having let the agent go, so the one that checks must outlast the longest suite. */
const TIMEOUT_SECONDS: Record<GuardEvent, number> = {
  message: 600,
  'before-tool': 600,
  'after-tool': 600,
  stop: 86_400,
  end: 3,
};
const OURS = 'donewhen-hook.';

/** A file that Donewhen changed: as it was, or `null` if there was none, and as Donewhen left it. */
type Backups = Record<string, { before: string | null; after: string }>;

export function addHooks(name: HookedName, env: Environment): string {
  const { settingsFile, events, entry, header = {} } = hookedAgent(name);
  const file = settingsFile(env);
  editFile(file, (original) => {
    let text = withoutOurHooks(original.trim() ? original : '{}\n', file);
    const settings = parseSettings(text, file);
    for (const [key, value] of Object.entries(header))
      if (valueAt(settings, key) === undefined) text = set(text, [key], value);
    for (const [event, theirName] of Object.entries(events) as [GuardEvent, string][]) {
      const place = ['hooks', theirName, listAt(settings, `hooks.${theirName}`).length];
      text = set(text, place, entry(hookCommand(name, event), TIMEOUT_SECONDS[event]));
    }
    return text;
  });
  return file;
}

export function removeHooks(name: HookedName, env: Environment): void {
  const file = hookedAgent(name).settingsFile(env);
  undoEdit(file, (text) => withoutOurHooks(text, file));
}

/** Writes in place, since a settings file is often a link into a repository of dotfiles. */
export function editFile(file: string, change: (text: string) => string): void {
  const backups = readJson<Backups>(backupsFile()) ?? {};
  const current = existsSync(file) ? readFileSync(file, 'utf8') : null;
  const after = change(current ?? '');
  const known = backups[file];
  // If it was edited since an earlier time, what is there now has our entries too, and is nothing to go back to.
  if (!known || known.after === current)
    writeJson(backupsFile(), { ...backups, [file]: { before: known ? known.before : current, after } });
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, after);
}

/** Puts a file back byte for byte. If somebody has edited it since, `takeOut` removes Donewhen's part alone. */
export function undoEdit(file: string, takeOut: (text: string) => string): void {
  const { [file]: backup, ...others } = readJson<Backups>(backupsFile()) ?? {};
  if (existsSync(file)) {
    const current = readFileSync(file, 'utf8');
    const next = backup?.after === current ? backup.before : takeOut(current);
    if (next === null) rmSync(file);
    else if (next !== current) writeFileSync(file, next);
  }
  writeJson(backupsFile(), others);
}

function withoutOurHooks(original: string, file: string): string {
  let text = original;
  for (const [event, entries] of entriesAt(parseSettings(original, file), 'hooks')) {
    const all = Array.isArray(entries) ? entries : [];
    const ours = all.flatMap((entry, at) => (JSON.stringify(entry).includes(OURS) ? [at] : []));
    if (ours.length > 0 && ours.length === all.length) text = set(text, ['hooks', event], undefined);
    else for (const at of ours.reverse()) text = set(text, ['hooks', event, at], undefined);
  }
  return text;
}

function parseSettings(text: string, file: string): unknown {
  const errors: ParseError[] = [];
  const settings: unknown = parse(text.replace(/^\uFEFF/, ''), errors, { allowTrailingComma: true });
  const hooks = valueAt(settings, 'hooks') ?? {};
  if (errors.length === 0 && isObject(settings) && isObject(hooks)) return settings;
  throw new Refusal(
    'bad-settings',
    `${file} is not a JSON object that can hold hooks, so it was left as it is. Fix it first.`,
  );
}

function set(text: string, path: (string | number)[], value: unknown): string {
  const formattingOptions = { insertSpaces: !/^\t/m.test(text), tabSize: 2 };
  return applyEdits(text, modify(text, path, value, { formattingOptions }));
}

function backupsFile(): string {
  return join(hooksFolder(), 'backups.json');
}
