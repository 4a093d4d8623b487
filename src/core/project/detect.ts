import { cargo, dotnet, go, gradle, maven } from './ecosystems/compiled.ts';
import type { Commands } from './ecosystems/folder.ts';
import { make } from './ecosystems/make.ts';
import { node } from './ecosystems/node.ts';
import { python } from './ecosystems/python.ts';

/**
 * Where a folder is of several kinds, the first that has a command gives it. Python comes after the compiled
 * languages, whose projects often keep a few scripts in it. A Makefile is last: it usually wraps one of the others.
 */
const ECOSYSTEMS = [node, cargo, go, maven, gradle, dotnet, python, make];

export function detectTestCommand(folder: string): string | null {
  return detectCommands(folder).test ?? null;
}

/** The test command of each ecosystem that has one, in the same order for every folder. */
export function testCommandsByEcosystem(folder: string): (string | undefined)[] {
  return ECOSYSTEMS.map((ecosystem) => ecosystem(folder, process.platform).test);
}

/** What installs the dependencies in a fresh checkout, going by the lock files. */
export function detectSetup(folder: string): string | null {
  return detectCommands(folder).setup ?? null;
}

export function detectCommands(folder: string, platform = process.platform): Commands {
  const found = ECOSYSTEMS.map((ecosystem) => ecosystem(folder, platform));
  const setup = found.flatMap((commands) => commands.setup ?? []).join(' && ');
  const entries = [...found.toReversed(), { setup }].flatMap((commands) => Object.entries(commands));
  return Object.fromEntries(entries.filter(([, command]) => command));
}
