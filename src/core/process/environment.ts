export type Environment = Record<string, string>;

/**
 * These describe the editor or test runner that started us, and would change how a child's Node behaves. Those of the
 * editor's git stay, because the scripts that `GIT_ASKPASS` and `GIT_EDITOR` name need them.
 */
const OUR_OWN = /^(ELECTRON_|VSCODE_(?!GIT_)|NODE_TEST_CONTEXT$)/i;

export function cleanEnv(env: NodeJS.ProcessEnv = process.env): Environment {
  const kept = Object.entries(env).filter(([name, value]) => value !== undefined && !OUR_OWN.test(name));
  return Object.fromEntries(kept) as Environment;
}

/** The name under which `env` has a variable. Windows ignores letter case, and usually spells PATH `Path`. */
export function variableName(env: NodeJS.ProcessEnv, name: string, platform = process.platform): string {
  if (platform !== 'win32') return name;
  return Object.keys(env).find((key) => key.toUpperCase() === name.toUpperCase()) ?? name;
}
