import { openChunks } from './chunks.ts';

/** The chunk of `extension/main.ts`, filled in by the build. */
declare const ENTRY_CHUNK: string;

/** Start-up is over by then. A window that is closed outright never deactivates. */
const SAVE_AFTER_MS = 5000;

// Each chunk copies the own properties of what it imports, and the API has hundreds. Inherited, they cost nothing.
const { start, saveCache } = openChunks(ENTRY_CHUNK, 'editor', { vscode: Object.create(require('vscode')) });
setTimeout(saveCache, SAVE_AFTER_MS).unref();

export const { activate } = start() as typeof import('../extension/main.ts');
export const deactivate = saveCache;
