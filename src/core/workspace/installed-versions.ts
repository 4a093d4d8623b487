import { basename, dirname, join } from 'node:path';
import { has, upwardsFrom } from '../project/ecosystems/folder.ts';
import { parseManifest } from '../project/ecosystems/node.ts';
import { namesIn, textOf } from '../store/files.ts';

/** The version of a package, or nothing if it is not installed. */
export type Installed = (name: string) => string | undefined;

/**
 * What is installed for the manifest at this absolute path, if that can be seen in the project. `isChecked`: a check runs
 * in its folder. Any other manifest with no packages of its own may be an example or a fixture, which nobody installs.
 */
export function installedFor(manifest: string, isChecked: boolean): Installed | undefined {
  const folder = dirname(manifest);
  if (basename(manifest) === 'package.json') return nodePackages(folder, isChecked);
  return pythonPackages(isChecked ? upwardsFrom(folder) : [folder]);
}

function nodePackages(folder: string, isChecked: boolean): Installed | undefined {
  const homes = upwardsFrom(folder);
  // Yarn's Plug'n'Play keeps no folders, and itself refuses to run what is not installed.
  if (homes.some((home) => has(home, '.pnp.cjs'))) return undefined;
  const manifestIn = (each: string) => parseManifest(textOf(each, 'package.json'));
  const installed: Installed = (name) => {
    const found = homes.map((home) => join(home, 'node_modules', name)).find((path) => has(path, '.'));
    return found && String(manifestIn(found).version ?? 'unknown');
  };
  const isInWorkspace = installed(String(manifestIn(folder).name)) !== undefined;
  return isChecked || isInWorkspace || has(folder, 'node_modules') ? installed : undefined;
}

function pythonPackages(homes: string[]): Installed | undefined {
  const candidates = homes.flatMap((home) => ['.venv', 'venv', 'env'].map((name) => join(home, name)));
  const environment = candidates.find((each) => has(each, 'pyvenv.cfg'));
  if (!environment) return undefined;
  const lib = join(environment, 'lib');
  const libraries = [join(environment, 'Lib'), ...namesIn(lib).map((python) => join(lib, python))];
  const records = libraries.flatMap((library) => namesIn(join(library, 'site-packages')));
  const versions = new Map(
    records.flatMap((record) => {
      const [, name, version = 'unknown'] = /^([^-]+)(?:-([^-]+).*)?\.(?:dist|egg)-(?:info|link)$/.exec(record) ?? [];
      return name ? [[canonical(name), version] as const] : [];
    }),
  );
  return (name) => versions.get(canonical(name));
}

function canonical(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, '_');
}
