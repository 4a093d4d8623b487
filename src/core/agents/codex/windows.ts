import { readFile } from 'node:fs/promises';
import { join } from 'node:path';

/** `windows.sandbox`, as a table or a dotted key, or one of the features that came before it. */
const CHOSEN = /^\s*(\[windows\][^[]*^\s*|windows\.)sandbox\s*=|^[^#\n]*_windows_sandbox\s*=\s*true/m;

/**
 * On Windows, Codex is read-only until a sandbox has been chosen, so a maker's turns would be paid for nothing. Where
 * the person has chosen none, these flags choose the one that needs no administrator.
 */
export async function windowsSandboxFlags(codexHome: string, platform = process.platform): Promise<string[]> {
  if (platform !== 'win32') return [];
  const config = await readFile(join(codexHome, 'config.toml'), 'utf8').catch(() => '');
  return CHOSEN.test(config) ? [] : ['-c', 'windows.sandbox="unelevated"'];
}
