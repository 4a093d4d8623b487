import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** Where Donewhen keeps runs and personal loops: `DONEWHEN_HOME`, or else the platform's folder for state. */
export function stateHome(env = process.env, platform = process.platform): string {
  // A value from a settings file has been through no shell.
  if (env.DONEWHEN_HOME) return resolve(env.DONEWHEN_HOME.replace(/^~(?=$|[\\/])/, () => homedir()));
  if (platform === 'win32') return join(env.LOCALAPPDATA || join(homedir(), 'AppData', 'Local'), 'donewhen');
  if (platform === 'darwin') return join(homedir(), 'Library', 'Application Support', 'donewhen');
  return join(env.XDG_STATE_HOME || join(homedir(), '.local', 'state'), 'donewhen');
}
